# Patches and job_annotations, written with the names from before the prefix. A sidecar reads a Secret whose name gets a hash.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: awx
namePrefix: prod-
resources:
  - awx.yaml
secretGenerator:
  - name: proxy-login
    literals: [token=example]
transformers:
  - renderer.yaml
