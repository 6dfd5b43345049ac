# Follows the artifact that workflows/oci.yaml publishes.
# If the AWX Operator runs your AWX now, first read docs/guides/take-over-from-the-operator.md#why-this-comes-first.
apiVersion: source.toolkit.fluxcd.io/v1
kind: OCIRepository
metadata:
  name: awx
  namespace: flux-system
spec:
  url: oci://ghcr.io/example/awx/manifests
  ref:
    tag: latest
  interval: 1m
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: awx
  namespace: flux-system
spec:
  sourceRef:
    kind: OCIRepository
    name: awx
  path: ./
  interval: 10m
  retryInterval: 1m
  prune: true
  # While Flux waits it takes no new commit, and a migration that outlasts the timeout
  # counts as a failure. docs/guides/deploy-with-flux.md says how to turn this on safely.
  wait: false
  postBuild:
    substitute:
      DOMAIN: example.com
