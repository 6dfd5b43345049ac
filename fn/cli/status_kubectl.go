package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/awx-krm/awx-krm/fn/status"
	"github.com/awx-krm/awx-krm/internal/pattern"
)

const (
	// kubectlTimeout leaves time for a login in the browser.
	kubectlTimeout = 2 * time.Minute
	// logLines holds all of a first migration.
	logLines = "3000"
)

// kubectl reads a namespace through the user's own kubectl, which knows their cluster and their login. It runs only get and logs.
type kubectl struct {
	ctx       context.Context
	namespace string
}

// kubectlError is what a kubectl that failed wrote to standard error.
type kubectlError string

func (e kubectlError) Error() string {
	return "kubectl failed: " + strings.TrimSpace(retryLine.ReplaceAllString(string(e), ""))
}

var (
	forbidden = pattern.New(`cannot (?:list|get) resource "([^"]+)"`)
	// retryLine is what kubectl logs for each try, before it sums them up.
	retryLine = pattern.New(`(?m)^[EW]\d{4} .*\n`)
)

// snapshot reads what the instance of this name needs, or all instances if it is empty.
func (k kubectl) snapshot(name string) (*status.Snapshot, error) {
	s := status.NewSnapshot(time.Now())
	if err := k.get(s, strings.Join(status.Listed, ",")); err != nil {
		return nil, err
	}
	wanted := s.Wanted(name)
	if len(wanted.Objects) > 0 {
		if err := k.get(s, append([]string{"--ignore-not-found", "--"}, wanted.Objects...)...); err != nil {
			return nil, err
		}
	}
	for _, log := range wanted.Logs {
		// A log that cannot be had is no error: its pod may have gone since, or its node.
		text, err := k.run("logs", log.Pod, "--container="+log.Container, "--tail="+logLines)
		if said, failed := errors.AsType[kubectlError](err); failed && forbidden.MatchString(string(said)) {
			s.Forbid("pods/log")
			break
		} else if err == nil {
			s.AddLog(log, string(text))
		}
	}
	return s, nil
}

// addRoutes asks for each kind by itself, since one that the cluster lacks fails the whole command.
func (k kubectl) addRoutes(s *status.Snapshot) {
	for _, resource := range status.Routes {
		_ = k.get(s, resource) // most clusters lack the kind, and then the Service gives the address
	}
}

// addPings needs more than the role view. Without an answer, the nodes are as the last content run saw them.
func (k kubectl) addPings(s *status.Snapshot, name string) {
	for _, path := range s.Pings(name) {
		if answer, err := k.run("get", "--request-timeout=5s", "--raw="+path); err == nil {
			s.AddPing(path, answer)
		}
	}
}

// get adds what kubectl prints. Where the user may read only some of the resources, kubectl prints those and fails.
func (k kubectl) get(s *status.Snapshot, args ...string) error {
	text, err := k.run("get", append([]string{"--output=json"}, args...)...)
	said, failed := errors.AsType[kubectlError](err)
	if err != nil && (!failed || !forbidden.MatchString(string(said))) {
		return err
	}
	for line := range strings.Lines(string(said)) {
		switch match := forbidden.FindStringSubmatch(line); {
		case match == nil && strings.HasPrefix(strings.ToLower(line), "error"):
			return kubectlError(line)
		case match == nil:
		case match[1] == "deployments":
			return fmt.Errorf("you lack the rights to see an instance; ask for the role view in its namespace: %s", strings.TrimSpace(line))
		default:
			s.Forbid(match[1])
		}
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return nil
	}
	if err := s.AddJSON(text); err != nil {
		return fmt.Errorf("reading kubectl's output: %w", err)
	}
	return nil
}

func (k kubectl) run(verb string, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(k.ctx, kubectlTimeout)
	defer cancel()
	if k.namespace != "" {
		args = append([]string{"--namespace=" + k.namespace}, args...)
	}
	var stderr strings.Builder
	command := exec.CommandContext(ctx, "kubectl", append([]string{verb}, args...)...)
	command.Stderr, command.WaitDelay = &stderr, time.Second
	text, err := command.Output()
	switch {
	case err == nil:
		return text, nil
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("there is no kubectl on the PATH; install it, or give --dump a file that kubectl get wrote elsewhere")
	case ctx.Err() != nil:
		return nil, fmt.Errorf("kubectl had no answer from the cluster within %s", kubectlTimeout)
	default:
		return text, kubectlError(cmp.Or(stderr.String(), err.Error()))
	}
}
