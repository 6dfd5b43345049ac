package gitops

import (
	"cmp"
	"strings"
)

// MissingProtection returns the annotations to set so that Argo CD and Flux keep an object that leaves Git.
// It leaves alone what the object's own annotations and labels have decided, either way.
func MissingProtection(annotations, labels map[string]string) map[string]string {
	missing := map[string]string{}
	options := Split(annotations[ArgoSyncOptions])
	for _, name := range []string{"Prune", "Delete"} {
		if syncOption(annotations, name) == "" {
			options = append(options, name+"=false")
			missing[ArgoSyncOptions] = strings.Join(options, ",")
		}
	}
	if annotations[FluxPrune] == "" && labels[FluxPrune] == "" {
		missing[FluxPrune] = "disabled"
	}
	return missing
}

// IsKept says whether an object stays in the cluster when it leaves Git: one tool is told to keep it, and none is told otherwise.
func IsKept(annotations, labels map[string]string) bool {
	argo := syncOption(annotations, "Prune")
	flux := strings.ToLower(cmp.Or(annotations[FluxPrune], labels[FluxPrune]))
	return (argo == "false" || flux == "disabled") && cmp.Or(argo, "false") == "false" && cmp.Or(flux, "disabled") == "disabled"
}

func syncOption(annotations map[string]string, name string) string {
	for _, option := range Split(annotations[ArgoSyncOptions]) {
		if value, is := strings.CutPrefix(option, name+"="); is {
			return value
		}
	}
	return ""
}
