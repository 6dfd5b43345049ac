// Package argocd has what awx-krm does as a config management plugin of Argo CD.
package argocd

import (
	"cmp"
	"os"

	"github.com/awx-krm/awx-krm/fn/kustomize"
	"github.com/awx-krm/awx-krm/internal/gitops"
)

// IsCaller says whether Argo CD has started this program.
func IsCaller() bool { return os.Getenv("ARGOCD_APP_NAME") != "" }

// BuildOptions fills in what Argo CD tells a plugin. It starts one with no shell, so plugin.yaml cannot pass these as flags.
// No variable allows a program, since an Application can set some.
func BuildOptions(options kustomize.Options) kustomize.Options {
	options.Namespace = cmp.Or(options.Namespace, os.Getenv("ARGOCD_APP_NAMESPACE"))
	if options.UnderArgoCD = IsCaller(); options.UnderArgoCD {
		helm := &options.Programs.Helm
		helm.KubeVersion = cmp.Or(helm.KubeVersion, os.Getenv("KUBE_VERSION"))
		if len(helm.ApiVersions) == 0 {
			helm.ApiVersions = gitops.Split(os.Getenv("KUBE_API_VERSIONS"))
		}
	}
	return options
}
