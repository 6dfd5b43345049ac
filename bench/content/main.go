// Command content measures the Job of AWXContent beside the awx.awx modules, and export beside awx export, on an empty
// AWX that may be thrown away. docs/reference/performance.md has the method.
package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const binary = "bin/awx-krm"

var (
	//go:embed modules.yml
	playbook []byte
	//go:embed job.py
	jobScript string

	url        = flag.String("url", "", "the address of an empty AWX, whose superuser's token is in CONTROLLER_OAUTH_TOKEN")
	repository = flag.String("repository", "", "a Git repository with site.yml, which AWX can reach")
	python     = flag.String("python", "", "a command that runs AWX's Python with its settings and our standard input, and reaches the address")
	templates  = flag.Int("templates", 100, "how many job templates, with half as many credentials and ten times as many hosts")
	forks      = flag.Int("forks", 3, "how many modules run at once")
	hostModule = flag.Bool("host-module", false, "also time the modules with one call for each unchanged host")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if *url == "" || *repository == "" || *python == "" || os.Getenv("CONTROLLER_OAUTH_TOKEN") == "" || *templates < 2 || *forks < 1 {
		flag.Usage()
		os.Exit(2)
	}
	*url = strings.TrimSuffix(*url, "/") + "/"
	if len(list("organizations/")) > 0 {
		log.Fatal("This AWX has an organization. The benchmark needs an empty one that may be thrown away.")
	}
	check(os.Setenv("CONTROLLER_HOST", *url))
	dir, err := os.MkdirTemp("", "awx-krm-bench")
	check(err)

	// The modules go first, and so get the emptier AWX.
	theirs := modules(dir)
	theirFirst, theirAgain := timed(theirs), timed(theirs)
	var eachHost time.Duration
	if *hostModule {
		eachHost = timed(append(theirs, "--extra-vars=each_host=true"))
	}
	theirExport := timed([]string{"awx", "export"})
	ourExport := timed([]string{binary, "export", "--url", *url, "--output-dir", filepath.Join(dir, "export")})
	ours := job()
	ourFirst := timed(ours)
	ourAgain := []time.Duration{withNoWrite(ours), withNoWrite(ours), withNoWrite(ours)}
	slices.Sort(ourAgain)
	compareStates("modules", "awx-krm")
	check(os.RemoveAll(dir))

	fmt.Printf("%d templates, %d credentials and %d hosts\n\n", *templates, *templates/2, *templates*10)
	fmt.Println("| Case | awx-krm | AWX's tool | Times faster | At least |\n| --- | --- | --- | --- | --- |")
	met := []bool{
		row("A first apply", ourFirst, theirFirst, 5),
		row("A run with no change", ourAgain[1], theirAgain, 30),
		!*hostModule || row("The same, with the module `host` for each host", ourAgain[1], eachHost, 30),
		row("An export", ourExport, theirExport, 3),
	}
	if slices.Contains(met, false) {
		log.Fatal("missed a target")
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func row(what string, ours, theirs time.Duration, target float64) (met bool) {
	ratio := theirs.Seconds() / ours.Seconds()
	fmt.Printf("| %s | %.1f s | %.1f s | %.1f | %g |\n", what, ours.Seconds(), theirs.Seconds(), ratio, target)
	return ratio >= target
}

func run(stdin []byte, args ...string) string {
	var stdout, stderr bytes.Buffer
	process := exec.Command(args[0], args[1:]...)
	process.Stdin, process.Stdout, process.Stderr = bytes.NewReader(stdin), &stdout, &stderr
	if err := process.Run(); err != nil {
		log.Fatalf("%s%s%.200s: %v", &stdout, &stderr, process, err)
	}
	return stdout.String()
}

func timed(args []string) time.Duration {
	start := time.Now()
	run(nil, args...)
	took := time.Since(start)
	log.Printf("%.1f s: %s", took.Seconds(), strings.Join(args, " "))
	return took
}

func withNoWrite(args []string) time.Duration {
	before := get("activity_stream/?page_size=1").Count
	took := timed(args)
	if after := get("activity_stream/?page_size=1").Count; after != before {
		log.Fatalf("a run that should change nothing has made %d changes", after-before)
	}
	return took
}

func asJSON(value any) []byte {
	text, err := json.Marshal(value)
	check(err)
	return text
}

// modules returns the command that applies the content with awx.awx.
func modules(dir string) []string {
	write := func(name string, text []byte) string {
		path := filepath.Join(dir, name)
		check(os.WriteFile(path, text, 0o600))
		return path
	}
	check(os.Setenv("ANSIBLE_PIPELINING", "true"))
	return []string{
		"ansible-playbook", write("modules.yml", playbook), fmt.Sprint("--forks=", *forks),
		"--inventory=" + write("workers.ini", fmt.Appendf(nil, "[workers]\nworker[1:%d]\n", *forks)),
		"--extra-vars=@" + write("content.json", asJSON(content("modules", func(name string) any { return passwordOf(name) }))),
	}
}

// job lays out the rendered Job's files where AWX's Python is, and returns the command that runs its script.
func job() []string {
	passwords := object{}
	spec := content("awx-krm", func(name string) any {
		passwords[name] = passwordOf(name)
		return object{"secretKeyRef": object{"name": "passwords", "key": name}}
	})
	spec["deployment_name"] = "awx"
	input := fmt.Appendf(nil, `{apiVersion: awx.ansible.com/v1beta1, kind: AWX, metadata: {name: awx},
  spec: {postgres_managed: false, postgres_configuration_secret: database, secret_key_secret: key}}
---
{apiVersion: awx-krm.dev/v1alpha1, kind: AWXContent, metadata: {name: bench}, spec: %s}`, asJSON(spec))
	given := object{"manifests": run(input, binary, "render", "-"), "passwords": passwords, "url": *url, "script": jobScript}

	prefix := strings.Fields(*python)
	folder := strings.TrimSpace(run(asJSON(given), append(prefix, "-c", jobScript)...))
	return slices.Concat(prefix, []string{"-B", folder + "/job.py", folder})
}
