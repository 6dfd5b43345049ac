package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/awx-krm/awx-krm/fn/argocd"
	"github.com/awx-krm/awx-krm/fn/diff"
	"github.com/awx-krm/awx-krm/fn/outdir"
	"github.com/awx-krm/awx-krm/fn/stream"
	"github.com/awx-krm/awx-krm/generators"
	"github.com/awx-krm/awx-krm/internal/diag"
)

func renderCommand() *cobra.Command {
	var flags renderFlags
	var withoutOperator bool
	command := &cobra.Command{
		Use:   "render FILE|DIR|-...",
		Short: "Replace our resources in plain YAML or JSON with their objects",
		Example: `  awx-krm render awx.yaml database-secret.yaml
  awx-krm render awx.yaml --output-dir rendered
  helm template awx CHART --namespace awx --values values.yaml | awx-krm render --namespace awx --without-operator -`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := cmp.Or(checkNamespace(flags.namespace), flags.checkOutside(paths)); err != nil {
				return err
			}
			items, err := newReader(cmd, flags.outputDir).ReadPaths(paths, cmd.InOrStdin())
			if err != nil {
				return err
			}
			var notes []diag.Diagnostic
			if withoutOperator {
				if items, notes, err = stream.WithoutOperator(items); err != nil {
					return err
				}
			}
			misplaced := stream.CheckHelmNamespace(items, flags.namespace, withoutOperator)
			if withoutOperator && len(misplaced) > 0 {
				return report(cmd, misplaced, flags.strict) // what else a render would find follows from these
			}
			options := generators.Options{Namespace: flags.namespace, UnderArgoCD: argocd.IsCaller()}
			flags.noteInput(items, options)
			result := generators.Render(items, options)
			result.Diagnostics = slices.Concat(notes, misplaced, result.Diagnostics, stream.WriteNamespaces(result.Entries))
			return flags.deliver(cmd, result)
		},
	}
	flags.addTo(command)
	command.Flags().BoolVar(&withoutOperator, "without-operator", false, "leave the AWX Operator out of the output of its Helm chart")
	return command
}

// renderFlags are those that render and build share.
type renderFlags struct {
	namespace, outputDir string
	strict               bool
	// inputs has the resources behind the notes of --output-dir, whose annotations may silence those.
	inputs diff.Inputs
}

func (f *renderFlags) addTo(command *cobra.Command) {
	command.Flags().StringVarP(&f.namespace, "namespace", "n", "", "the namespace of objects that name none")
	command.Flags().StringVar(&f.outputDir, "output-dir", "", "write one file an object, and a kustomization.yaml, to this folder")
	command.Flags().BoolVar(&f.strict, "strict", false, "fail on warnings")
}

func checkNamespace(namespace string) error {
	if namespace != "" && len(validation.IsDNS1123Label(namespace)) > 0 {
		return usageError{fmt.Errorf("--namespace %q is not the name of a namespace", namespace)}
	}
	return nil
}

// checkOutside keeps the next run from reading this one's output.
func (f *renderFlags) checkOutside(inputs []string) error {
	output, _ := filepath.Abs(f.outputDir) // without a working folder, a relative path fails when it is opened
	for _, input := range inputs {
		absolute, _ := filepath.Abs(input)
		if relative, err := filepath.Rel(absolute, output); f.outputDir != "" && err == nil && filepath.IsLocal(relative) {
			return usageError{fmt.Errorf("--output-dir %s is within the input %s; choose a folder outside it", f.outputDir, input)}
		}
	}
	return nil
}

// deliver reports the diagnostics and, if they allow it, writes the objects.
func (f *renderFlags) deliver(cmd *cobra.Command, result generators.Result) error {
	if f.outputDir != "" {
		result.Diagnostics = slices.Concat(result.Diagnostics, outdir.SecretWarnings(result.Entries), f.changeNotes(result))
	}
	if err := report(cmd, result.Diagnostics, f.strict); err != nil {
		return err
	}
	if f.outputDir != "" {
		return outdir.Write(f.outputDir, result.Entries)
	}
	return stream.Write(cmd.OutOrStdout(), result.Entries)
}

// noteInput keeps the input of a render only where changeNotes will need it.
func (f *renderFlags) noteInput(items []generators.Item, options generators.Options) {
	if f.outputDir != "" {
		f.inputs.Add(items, options)
	}
}

// changeNotes compares a render with the one that the output folder holds.
func (f *renderFlags) changeNotes(result generators.Result) []diag.Diagnostic {
	// A file that no longer parses must not fail the run that mends it, so the rest are compared.
	previous, _ := new(stream.Reader).ReadPaths(outdir.Previous(f.outputDir), nil)
	if len(previous) == 0 || result.Failed() {
		return nil
	}
	return diff.Notes(diff.Objects(previous, f.namespace), diff.Rendered(result.Entries, f.namespace, f.inputs))
}
