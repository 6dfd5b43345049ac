# A ServiceMonitor and alerts, with the label that a Prometheus selects them by, for an AWX under a path.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: automation
resources:
  - awx.yaml
transformers:
  - renderer.yaml
