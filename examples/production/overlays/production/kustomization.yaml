apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: awx
resources:
  - ../../base
  - backup.yaml
patches:
  - path: awx.yaml
transformers:
  - renderer.yaml
