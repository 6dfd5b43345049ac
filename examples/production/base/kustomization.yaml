# The Renderer is in each overlay, so that it sees that overlay's namespace and patches.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespace.yaml
  - database.yaml
  - awx.yaml
