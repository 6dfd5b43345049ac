# If the AWX Operator runs your AWX now, first read docs/guides/take-over-from-the-operator.md#why-this-comes-first.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: awx
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.com/platform/deployments.git
    targetRevision: main
    path: awx
    plugin:
      name: awx-krm
  destination:
    server: https://kubernetes.default.svc
    namespace: awx
  syncPolicy:
    automated:
      # Removes the Jobs of earlier versions. PVCs are never pruned.
      prune: true
      selfHeal: true
    syncOptions:
      - CreateNamespace=true
      # Without this, every sync runs the secrets and migration Jobs again.
      - ApplyOutOfSyncOnly=true
