package kustomize

import (
	"cmp"
	"errors"

	"sigs.k8s.io/kustomize/api/types"
	k8syaml "sigs.k8s.io/yaml"
)

// Programs says which other programs a kustomization may start. The zero value allows none.
type Programs struct {
	// Exec allows exec functions and legacy plugins, and so any program.
	Exec bool
	Helm types.HelmConfig
}

const helmKind = "HelmChartInflationGenerator"

var errHelm = errors.New("a Helm chart needs the helm program, which " + needs("--enable-helm"))

// needs says how a program is allowed, and who can do that.
func needs(flag string) string {
	return "runs only with " + flag + "; under Argo CD, only its administrator can give the plugin that flag"
}

// pluginConfig cannot keep containers out once Exec is set. checkFunction does that.
func (p Programs) pluginConfig() *types.PluginConfig {
	config := types.DisabledPluginConfig()
	config.HelmConfig = p.Helm
	if p.Exec {
		config.PluginRestrictions, config.FnpLoadingOptions.EnableExec = types.PluginRestrictionsNone, true
	}
	return config
}

// chartConfig checks the config of a chart's generator, and gives it the build's namespace if it has none.
// Otherwise helm would take that of the kubeconfig, or of the pod that it runs in.
func (f *hookedFiles) chartConfig(config []byte) ([]byte, error) {
	var chart struct {
		types.HelmGlobals
		types.HelmChart
	}
	if err := k8syaml.Unmarshal(config, &chart); err != nil {
		return nil, err
	}
	if chart.ConfigHome != "" && !f.programs.Exec {
		return nil, errors.New("configHome can hold a plugin of helm, which " + needs("--enable-exec"))
	}
	chart.Namespace = cmp.Or(chart.Namespace, f.namespace)
	return k8syaml.Marshal(chart)
}
