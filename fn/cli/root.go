package cli

import (
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/awx-krm/awx-krm/fn/krm"
)

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "awx-krm",
		Short: "Turn the AWX Operator's resources into plain Kubernetes objects",
		Long: `awx-krm turns the AWX Operator's resources into plain Kubernetes objects, so that
Argo CD or Flux can run AWX without the operator.

With no command it is a KRM function: it reads a ResourceList on standard input
and writes one to standard output.`,
		Example: `  awx-krm render awx.yaml | kubectl apply -f -
  awx-krm build overlays/production
  awx-krm explain awx.ingress_type`,
		Version:       currentVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if file, ok := cmd.InOrStdin().(*os.File); ok && term.IsTerminal(int(file.Fd())) {
				return cmd.Help()
			}
			diagnostics, err := krm.Run(cmd.InOrStdin(), cmd.OutOrStdout())
			if err != nil {
				return err
			}
			return report(cmd, diagnostics, false) // since kustomize never shows results
		},
	}
	root.SetVersionTemplate("awx-krm {{.Version}}\n")
	root.AddCommand(
		renderCommand(), buildCommand(), diffCommand(), statusCommand(), adoptCommand(), exportCommand(), imagesCommand(),
		explainCommand(), schemaCommand(), secretsCommand(), installPluginCommand(), versionCommand(), completionCommand(),
	)
	return root
}
