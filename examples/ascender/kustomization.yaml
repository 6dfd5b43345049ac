apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: ascender
resources:
  - ascender.yaml
  - backup.yaml
transformers:
  - renderer.yaml
