# An AWX behind a proxy and a TLS balancer, with a hop node, a backup to S3, and a proxy variable of its own.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: awx
resources:
  - awx.yaml
transformers:
  - renderer.yaml
