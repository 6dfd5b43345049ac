# Needs the CloudNativePG operator.
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata:
  name: awx-db
  annotations:
    # Deleting a Cluster deletes its volumes, so neither Argo CD nor Flux may prune it.
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  instances: 3
  imageName: ghcr.io/cloudnative-pg/postgresql:16.10-standard-bookworm
  bootstrap:
    initdb: {database: awx, owner: awx}
  postgresql:
    parameters:
      # Each of AWX's processes, and each running job, holds a connection.
      max_connections: "300"
  storage:
    size: 20Gi
  resources:
    requests: {cpu: 500m, memory: 2Gi}
    limits: {memory: 2Gi}
