apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: awx
resources:
  - ../../base
patches:
  - path: awx.yaml
  - path: backup.yaml
transformers:
  - renderer.yaml
