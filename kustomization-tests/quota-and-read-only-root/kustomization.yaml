# Every container has limits, and volumes where it writes. Those that load the settings have the Secret that these read.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: awx
resources:
  - awx.yaml
secretGenerator:
  - name: oidc
    literals: [key=example, secret=example]
transformers:
  - renderer.yaml
