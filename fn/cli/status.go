package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/awx-krm/awx-krm/fn/status"
	"github.com/awx-krm/awx-krm/fn/stream"
)

var (
	statusInterval = 3 * time.Second
	// longestOutage is how long --wait bears with a cluster that has stopped answering.
	longestOutage = time.Minute
)

type statusFlags struct {
	name, namespace, dump, format string
	wait                          bool
}

func statusCommand() *cobra.Command {
	var flags statusFlags
	command := &cobra.Command{
		Use:   "status [NAME]",
		Short: "Say how an AWX in the cluster is doing, and what is wrong with it",
		Long: `Say how an AWX in the cluster is doing, and what is wrong with it.

Without NAME it reports on every instance in the namespace. For one that is not
healthy it names the first cause and its remedy, and exits with 3, unless it only
lacks evidence. It reads through your kubectl, and changes nothing.`,
		Example: `  awx-krm status --namespace awx
  kubectl apply -f manifests.yaml && awx-krm status awx --namespace awx --wait
  ` + status.DumpCommand + ` | awx-krm status --dump -`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				flags.name = args[0]
			}
			if err := flags.check(cmd); err != nil {
				return err
			}
			read := flags.readCluster
			if flags.dump != "" {
				read = flags.readDump
			}
			snapshot, err := read(cmd)
			if err != nil {
				return err
			}
			report, err := status.Diagnose(snapshot, flags.namespace, flags.name)
			if err != nil {
				return err
			}
			if err := printStatus(cmd.OutOrStdout(), report, flags.format); err != nil || !report.NeedsAttention() {
				return err
			}
			return errNeedsAttention
		},
	}
	command.Flags().StringVarP(&flags.namespace, "namespace", "n", "", "the namespace, if not that of kubectl's context")
	command.Flags().BoolVar(&flags.wait, "wait", false, "show progress until AWX can take a job and has its content, or meets a cause that will not heal")
	command.Flags().StringVar(&flags.dump, "dump", "", "read this `FILE` from kubectl get, or - for standard input, and no cluster")
	command.Flags().StringVar(&flags.format, "format", "text", "text or json")
	return command
}

func (f *statusFlags) check(cmd *cobra.Command) error {
	switch {
	case f.format != "text" && f.format != "json":
		return usageError{fmt.Errorf("--format %q is neither text nor json", f.format)}
	case f.dump == "" && cmd.Flags().Changed("dump"):
		return usageError{errors.New("--dump needs the name of a file")}
	case f.dump != "" && f.wait:
		return usageError{errors.New("--wait needs a cluster, since a dump never changes")}
	}
	return checkNamespace(f.namespace)
}

func (f *statusFlags) readDump(cmd *cobra.Command) (*status.Snapshot, error) {
	items, err := new(stream.Reader).ReadPaths([]string{f.dump}, cmd.InOrStdin())
	if err != nil {
		return nil, err
	}
	// By today's clock, every backup in an old dump would be overdue.
	taken := time.Now()
	if file, err := os.Stat(f.dump); err == nil && file.Mode().IsRegular() {
		taken = file.ModTime()
	}
	return status.FromDump(items, taken)
}

func (f *statusFlags) readCluster(cmd *cobra.Command) (*status.Snapshot, error) {
	cluster := kubectl{ctx: cmd.Context(), namespace: f.namespace}
	snapshot, err := cluster.snapshot(f.name)
	if err == nil && f.wait {
		snapshot, err = f.await(cmd, cluster, snapshot)
	}
	if err != nil {
		return nil, err
	}
	cluster.addRoutes(snapshot)
	cluster.addPings(snapshot, f.name)
	return snapshot, nil
}

// await prints progress to standard error, and returns the snapshot that ended the wait.
func (f *statusFlags) await(cmd *cobra.Command, cluster kubectl, snapshot *status.Snapshot) (*status.Snapshot, error) {
	var watch status.Watch
	start := time.Now()
	say := func(line string) { cmd.PrintErrf("%6s  %s\n", time.Since(start).Round(time.Second), line) }
	for first := true; ; first = false {
		report, err := status.Diagnose(snapshot, f.namespace, f.name)
		if err != nil {
			return nil, err
		}
		lines, over := watch.Look(report, time.Now())
		if over {
			return snapshot, nil
		}
		if first {
			lines = append(report.Notes, lines...)
		}
		for _, line := range lines {
			say(line)
		}
		if snapshot, err = f.nextSnapshot(cluster, say); err != nil {
			return nil, err
		}
	}
}

func (f *statusFlags) nextSnapshot(cluster kubectl, say func(string)) (*status.Snapshot, error) {
	deadline := time.Now().Add(longestOutage)
	for first := true; ; first = false {
		time.Sleep(statusInterval)
		snapshot, err := cluster.snapshot(f.name)
		if err == nil || time.Now().After(deadline) {
			return snapshot, err
		}
		if first {
			say("Trying again after this: " + err.Error())
		}
	}
}

func printStatus(out io.Writer, report status.Report, format string) error {
	if format == "text" {
		_, err := io.WriteString(out, report.Text())
		return err
	}
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(report)
}
