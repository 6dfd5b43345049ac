package kube

const argoSyncOptions = "argocd.argoproj.io/sync-options"

// NoPruneAnnotations returns the annotations that keep an object when it leaves Git.
func NoPruneAnnotations() map[string]string {
	return map[string]string{
		argoSyncOptions:                     "Prune=false,Delete=false",
		"kustomize.toolkit.fluxcd.io/prune": "disabled",
	}
}

// ForceReplaceAnnotations returns the annotations that let a GitOps tool recreate a Job that
// an outer overlay changed after it was named. Argo CD kills such a Job at each
// full sync, so a Job that copies data must not have them.
func ForceReplaceAnnotations() map[string]string {
	return map[string]string{
		argoSyncOptions:                     "Force=true,Replace=true",
		"kustomize.toolkit.fluxcd.io/force": "enabled",
	}
}
