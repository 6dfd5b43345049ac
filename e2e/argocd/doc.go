// Package argocd tests bin/awx-krm under Argo CD's own controller, repo server and plugin server.
// It is a module of its own, because Argo CD pins older Kubernetes libraries.
package argocd
