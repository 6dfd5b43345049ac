package cli

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/awx-krm/awx-krm/fn/argocd"
	"github.com/awx-krm/awx-krm/fn/kustomize"
)

func buildCommand() *cobra.Command {
	var flags renderFlags
	var programs kustomize.Programs
	command := &cobra.Command{
		Use:   "build DIR",
		Short: "Build a kustomization, with our resources replaced by their objects",
		Long: `Build a kustomization, with our resources replaced by their objects.

It needs no kustomize binary, plugin flag or Renderer. It runs no other program
unless --enable-exec or --enable-helm allows that, and never a container or git.

As an Argo CD plugin, --namespace defaults to the Application's destination, and
SOPS ciphertext that would be applied as it is becomes an error.`,
		Example: `  awx-krm build overlays/production
  awx-krm build overlays/production --output-dir rendered
  awx-krm build overlays/production --enable-exec --enable-helm`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			options := argocd.BuildOptions(kustomize.Options{Namespace: flags.namespace, Programs: programs})
			flags.namespace = options.Namespace
			if err := checkNamespace(flags.namespace); err != nil {
				return err
			}
			result, err := kustomize.Build(args[0], options, newReader(cmd, ""), flags.noteInput)
			if err != nil {
				return err
			}
			return flags.deliver(cmd, result)
		},
	}
	flags.addTo(command)
	addProgramFlags(command.Flags(), &programs)
	return command
}

// addProgramFlags adds kustomize's own flags to a command that builds kustomizations.
func addProgramFlags(flags *pflag.FlagSet, programs *kustomize.Programs) {
	flags.BoolVar(&programs.Exec, "enable-exec", false, "let a kustomization run any program, such as KSOPS; only for input that you trust")
	flags.BoolVar(&programs.Helm.Enabled, "enable-helm", false, "let a kustomization's helmCharts run helm")
	flags.StringVar(&programs.Helm.Command, "helm-command", "helm", "the helm program")
	flags.StringVar(&programs.Helm.KubeVersion, "helm-kube-version", "", "the Kubernetes version that charts see")
	flags.StringArrayVar(&programs.Helm.ApiVersions, "helm-api-versions", nil, "an API version that charts see; may be repeated")
}
