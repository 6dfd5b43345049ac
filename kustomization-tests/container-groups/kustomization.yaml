# The Role of a group in another namespace stays there, and the pods follow the prefix of what they name.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: awx
namePrefix: prod-
resources:
  - awx.yaml
configMapGenerator:
  - name: ansible
    literals: [ANSIBLE_TIMEOUT=60]
    options: {disableNameSuffixHash: true}
transformers:
  - renderer.yaml
