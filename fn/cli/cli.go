// Package cli is the awx-krm command: one short file for each of its subcommands.
package cli

import (
	"errors"
	"io"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/awx-krm/awx-krm/fn/stream"
	"github.com/awx-krm/awx-krm/internal/diag"
)

const (
	exitBadInput       = 1
	exitBadUsage       = 2
	exitNeedsAttention = 3
)

// errReported ends a command whose diagnostics have been printed.
var errReported = errors.New("the input has problems")

// errNeedsAttention ends a command that has printed its answer, when that answer is bad news.
var errNeedsAttention = errors.New("the result needs attention")

// usageError is a wrong use of the command line that a command finds itself.
type usageError struct{ error }

// Main runs the command, and exits. A release build knows its version; any other passes "".
func Main(version string) {
	releaseVersion = version
	tuneCollector()
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// tuneCollector lets the heap reach 32 MiB in place of 4, so that a render of a few instances collects no garbage.
// After that it collects sooner than usual, which is cheap: a large heap is mostly output that waits, and has no pointers.
func tuneCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(800)
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, 55)
}

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := rootCommand()
	root.SetArgs(append([]string{}, args...))
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	// Cobra checks flags and arguments first, so an error before this is one of usage.
	started := false
	root.PersistentPreRun = func(*cobra.Command, []string) { started = true }

	command, err := root.ExecuteC()
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errReported):
		return exitBadInput
	case errors.Is(err, errNeedsAttention):
		return exitNeedsAttention
	case !started || errors.As(err, &usageError{}):
		root.PrintErrf("error: %v\nRun '%s --help' for usage.\n", err, command.CommandPath())
		return exitBadUsage
	default:
		root.PrintErrln("error:", err)
		return exitBadInput
	}
}

// report prints diagnostics, and returns errReported if one is an error, or if strict and one is a warning.
func report(cmd *cobra.Command, diagnostics []diag.Diagnostic, strict bool) error {
	for _, d := range diag.NotesLast(diagnostics) {
		cmd.PrintErrln(d)
	}
	if diag.Has(diagnostics, diag.Error) {
		return errReported
	}
	if strict && diag.Has(diagnostics, diag.Warning) {
		return errors.New("--strict treats warnings as errors")
	}
	return nil
}

// newReader prints each note on the input once, though a base may be read many times.
func newReader(cmd *cobra.Command, outputDir string) *stream.Reader {
	printed := map[string]bool{}
	return &stream.Reader{OutputDir: outputDir, Notes: func(line string) {
		if !printed[line] {
			printed[line] = true
			cmd.PrintErrln(line)
		}
	}}
}
