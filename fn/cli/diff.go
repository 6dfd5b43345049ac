package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/awx-krm/awx-krm/fn/diff"
	"github.com/awx-krm/awx-krm/fn/kustomize"
	"github.com/awx-krm/awx-krm/fn/stream"
)

var diffFormats = []string{"text", "markdown", "json"}

func diffCommand() *cobra.Command {
	var format, ref, namespace string
	var programs kustomize.Programs
	command := &cobra.Command{
		Use:   "diff {OLD NEW | --from-ref REF PATH}",
		Short: "Say what a change will do: restarts, Jobs, downtime, refusals and risks to data",
		Long: `Say what a change will do: restarts, Jobs, downtime, refusals and risks to data.

Each side is a file, a folder, a kustomization, rendered objects, or a dump of a
namespace; - is standard input. The exit code is 3 if the API server would refuse
the change, or if it puts data at risk. It never contacts a cluster, and runs no
program of a kustomization unless --enable-exec or --enable-helm allows that.`,
		Example: `  awx-krm diff --from-ref main overlays/production
  awx-krm diff rendered overlays/production --format markdown

  kinds=$(kubectl api-resources --namespaced --verbs=list,patch -o name | paste -sd, -)
  kubectl get "$kinds" --namespace awx -o yaml --show-managed-fields | awx-krm diff - awx.yaml`,
		Args: func(cmd *cobra.Command, paths []string) error {
			switch fromRef := cmd.Flags().Changed("from-ref"); {
			case !slices.Contains(diffFormats, format):
				return fmt.Errorf("--format %q is not one of %v", format, diffFormats)
			case fromRef && (ref == "" || len(paths) != 1 || paths[0] == "-"):
				return errors.New("--from-ref takes a Git revision, and one path in the repository")
			case !fromRef && len(paths) != 2:
				return errors.New("diff takes two paths, or --from-ref and one")
			case !fromRef && paths[0] == "-" && paths[1] == "-":
				return errors.New("only one side can be standard input")
			default:
				return checkNamespace(namespace)
			}
		},
		RunE: func(cmd *cobra.Command, paths []string) error {
			old := &diffInput{path: paths[0], reader: &stream.Reader{}, programs: programs, rename: strings.NewReplacer()}
			new := &diffInput{path: paths[len(paths)-1], reader: newReader(cmd, ""), programs: programs, rename: strings.NewReplacer(), isNew: true}
			if ref != "" {
				copied, err := os.MkdirTemp("", "awx-krm-")
				if err != nil {
					return err
				}
				defer func() { _ = os.RemoveAll(copied) }()
				if err := readFromRef(old, new, ref, copied); err != nil {
					return err
				}
			}
			report, err := compareSides(cmd, namespace, old, new)
			if err != nil {
				return err
			}
			if err := printReport(cmd.OutOrStdout(), report, format); err != nil || !report.Blocks() {
				return err
			}
			return errNeedsAttention
		},
	}
	command.Flags().StringVar(&format, "format", "text", "text, markdown or json")
	command.Flags().StringVar(&ref, "from-ref", "", "take the old side from this Git revision of PATH")
	command.Flags().StringVarP(&namespace, "namespace", "n", "", "the namespace of resources that name none; by default that of a dump")
	addProgramFlags(command.Flags(), &programs)
	_ = command.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(diffFormats, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	return command
}

func printReport(out io.Writer, report diff.Report, format string) (err error) {
	switch format {
	case "json":
		err = report.WriteJSON(out)
	case "markdown":
		_, err = io.WriteString(out, report.Markdown())
	default:
		file, ok := out.(*os.File)
		colour := ok && term.IsTerminal(int(file.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		_, err = io.WriteString(out, report.Text(colour))
	}
	return err
}
