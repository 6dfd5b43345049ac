apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: awx
resources:
  - awx.yaml
  - hop.yaml
  - nodes.yaml
transformers:
  - renderer.yaml
