apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: awx-staging
resources:
  - ../../base
patches:
  - path: awx.yaml
  - path: backup.yaml
transformers:
  - renderer.yaml
