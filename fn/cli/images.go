package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"sigs.k8s.io/kustomize/api/konfig"

	"github.com/awx-krm/awx-krm/fn/kustomize"
	"github.com/awx-krm/awx-krm/generators"
)

func imagesCommand() *cobra.Command {
	var flags renderFlags
	var programs kustomize.Programs
	command := &cobra.Command{
		Use:   "images FILE|DIR|-...",
		Short: "List every image that the result needs, one a line",
		Long: `List every image that the result needs, one a line.

That is the image of each container, in the objects that pass through too, and
the execution environments in AWX's settings. A folder with a kustomization is
built. All other paths are rendered together.`,
		Example: `  awx-krm images awx.yaml
  awx-krm images overlays/staging overlays/production > images.txt`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := checkNamespace(flags.namespace); err != nil {
				return err
			}
			result, err := renderAndBuild(cmd, paths, &flags, programs)
			if err != nil {
				return err
			}
			if err := report(cmd, result.Diagnostics, flags.strict); err != nil {
				return err
			}
			for _, image := range result.Images() {
				if _, err := fmt.Fprintln(cmd.OutOrStdout(), image); err != nil {
					return err
				}
			}
			return nil
		},
	}
	command.Flags().StringVarP(&flags.namespace, "namespace", "n", "", "the namespace of resources that name none")
	command.Flags().BoolVar(&flags.strict, "strict", false, "fail on warnings")
	addProgramFlags(command.Flags(), &programs)
	return command
}

// renderAndBuild joins the build of each kustomization and one render of the other paths.
func renderAndBuild(cmd *cobra.Command, paths []string, flags *renderFlags, programs kustomize.Programs) (all generators.Result, err error) {
	add := func(one generators.Result) {
		all.Entries = append(all.Entries, one.Entries...)
		all.Diagnostics = append(all.Diagnostics, one.Diagnostics...)
	}
	var plain []string
	for _, path := range paths {
		if !isKustomization(path) {
			plain = append(plain, path)
			continue
		}
		built, err := kustomize.Build(path, kustomize.Options{Namespace: flags.namespace, Programs: programs}, newReader(cmd, ""), flags.noteInput)
		if err != nil {
			return all, err
		}
		add(built)
	}
	items, err := newReader(cmd, "").ReadPaths(plain, cmd.InOrStdin())
	if err == nil && plain != nil {
		add(generators.Render(items, generators.Options{Namespace: flags.namespace}))
	}
	return all, err
}

func isKustomization(dir string) bool {
	return slices.ContainsFunc(konfig.RecognizedKustomizationFileNames(), func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	})
}
