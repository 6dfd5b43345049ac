# An HTTPRoute takes the place of the Ingress.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: awx
resources:
  - awx.yaml
transformers:
  - renderer.yaml
