# For an edge Route with route_tls_secret. Use these in place of the Kustomization in branch.yaml.
# With oci.yaml, the kind in both sourceRefs is OCIRepository.
#
# OpenShift refuses the Route until its Secret exists and the router may read it, and Flux applies
# nothing if one object is refused. So both read the same folder, and the Route comes second.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: awx
  namespace: flux-system
spec:
  sourceRef:
    kind: GitRepository
    name: awx
  path: ./
  interval: 10m
  retryInterval: 1m
  prune: true
  postBuild:
    substitute:
      DOMAIN: example.com
  patches:
    # Leaves the Route out. The target selects it, so the name in the patch is not read.
    - target: {kind: Route}
      patch: |
        {$patch: delete, apiVersion: v1, kind: Any, metadata: {name: any}}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: awx-route
  namespace: flux-system
spec:
  dependsOn:
    - name: awx
  sourceRef:
    kind: GitRepository
    name: awx
  path: ./
  interval: 10m
  # The Secret may come later, from cert-manager or the like.
  retryInterval: 1m
  prune: true
  postBuild:
    substitute:
      DOMAIN: example.com
  patches:
    # Leaves all else out. A target can exclude by label, but not by kind.
    - target: {kind: Route}
      patch: |
        {apiVersion: v1, kind: Any, metadata: {name: any, labels: {applied-by: awx-route}}}
    - target: {labelSelector: applied-by!=awx-route}
      patch: |
        {$patch: delete, apiVersion: v1, kind: Any, metadata: {name: any}}
