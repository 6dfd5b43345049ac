apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: awx
resources:
  - awx.yaml
  - content.yaml
transformers:
  - renderer.yaml
