package cli

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/awx-krm/awx-krm/fn/argocd"
)

func installPluginCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "install-plugin DIR",
		Short: "Copy this program and its plugin.yaml into a folder, for an Argo CD sidecar",
		Long: `Copy this program and its plugin.yaml into a folder, for an Argo CD sidecar.

Run it as an init container of the repo server. The sidecar then runs Argo CD's
own image. Each flag becomes one of the plugin's build, for every Application
that names the plugin.`,
		Example: `  awx-krm install-plugin /awx-krm
  awx-krm install-plugin /awx-krm --enable-exec --enable-helm`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var flags []string
			cmd.Flags().Visit(func(flag *pflag.Flag) { flags = append(flags, "--"+flag.Name+"="+flag.Value.String()) })
			return argocd.Install(args[0], flags)
		},
	}
	command.Flags().Bool("enable-exec", false, "let every repository run any program in the sidecar, such as KSOPS")
	command.Flags().Bool("enable-helm", false, "let a kustomization's helmCharts run helm")
	command.Flags().String("helm-command", "helm", "the helm program in the sidecar")
	return command
}
