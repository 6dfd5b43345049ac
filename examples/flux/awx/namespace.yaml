apiVersion: v1
kind: Namespace
metadata:
  name: awx
  annotations:
    # Deleting a namespace deletes its PVCs and Secrets, whatever their annotations.
    kustomize.toolkit.fluxcd.io/prune: disabled
