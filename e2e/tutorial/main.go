// Command tutorial follows docs/tutorial.md as a reader would: it writes the page's files, runs its commands, and
// compares what they print with the page. It is a command because the tests of Argo CD cannot import this module.
//
//	tutorial PAGE TOOL CLONE [OLD NEW]...
//
// TOOL is "Argo CD" or "Flux", CLONE is the reader's clone of an empty repository, and each pair is replaced in the page.
// It starts at step 3: the caller stands in for the steps that install programs.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/awx-krm/awx-krm/internal/manual"
)

type reader struct {
	clone string
	// password is what the page's command for it has printed.
	password []byte
	loggedIn bool
}

func main() {
	if len(os.Args) < 4 || len(os.Args)%2 != 0 {
		log.Fatal("usage: tutorial PAGE TOOL CLONE [OLD NEW]...")
	}
	if err := follow(os.Args[1], os.Args[2], os.Args[3], os.Args[4:]); err != nil {
		log.Fatal(err)
	}
}

func follow(path, tool, clone string, replacements []string) error {
	page, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	port, err := freePort()
	if err != nil {
		return err
	}
	blocks := manual.Blocks(strings.NewReplacer(append(replacements, "8080", port)...).Replace(string(page)))
	first := slices.IndexFunc(blocks, func(b manual.Block) bool { return strings.HasPrefix(b.Section, "3. ") })
	if first < 0 {
		return errors.New("the page has no step 3")
	}
	r := &reader{clone: clone}
	for _, block := range blocks[first:] {
		if strings.HasPrefix(block.Subsection, "With ") && block.Subsection != "With "+tool {
			continue
		}
		if err := r.follow(block); err != nil {
			return fmt.Errorf("%s:%d: %w", path, block.Line, err)
		}
	}
	if !r.loggedIn {
		return errors.New("the page does not log in")
	}
	return nil
}

func (r *reader) follow(block manual.Block) error {
	switch {
	case block.Language == "yaml" && block.File() != "":
		path := filepath.Join(r.clone, block.File())
		return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(block.Text), 0o644))
	case block.Language == "sh":
		output, err := r.shell(block.Text).Output()
		if strings.Contains(block.Text, "admin-password") {
			r.password = bytes.TrimSpace(output)
		}
		return err
	case block.Language == "console":
		for _, command := range block.Commands() {
			if err := r.run(command); err != nil {
				return err
			}
		}
		return nil
	default:
		return errors.New("the block is neither a named file nor commands")
	}
}

func (r *reader) run(command manual.Command) error {
	log.Print("$ ", command.Line)
	if strings.Contains(command.Line, "port-forward") {
		return r.logIn(command)
	}
	var output strings.Builder
	shell := r.shell(command.Line)
	shell.Stdout, shell.Stderr = &output, &output
	err := shell.Run()
	fmt.Print(&output)
	return errors.Join(err, compare(command.Output, output.String()))
}

func (r *reader) shell(script string) *exec.Cmd {
	shell := exec.Command("bash", "-euo", "pipefail", "-c", script)
	shell.Dir, shell.Stderr = r.clone, os.Stderr
	shell.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull,
		"GIT_AUTHOR_NAME=reader", "GIT_COMMITTER_NAME=reader", "EMAIL=reader@example.com")
	return shell
}

// varying matches a number, a time, or the hash in a name.
var varying = regexp.MustCompile(`\b([0-9a-f]{10}|\d+\w?)\b`)

// compare wants the page's lines and no others. A line that is only … stands for any number of lines.
func compare(shown, printed string) error {
	lines := strings.Split(regexp.QuoteMeta(varying.ReplaceAllString(shown, "0")), "…\n")
	if !regexp.MustCompile(`^` + strings.Join(lines, `(.*\n)*`) + `$`).MatchString(varying.ReplaceAllString(printed, "0")) {
		return fmt.Errorf("the command printed\n%s\nbut the page shows\n%s", printed, shown)
	}
	return nil
}
