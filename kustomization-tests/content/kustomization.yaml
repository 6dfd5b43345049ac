# Content of every type, in two resources that refer to each other. The Secret and the ConfigMap get hashed names.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: awx
namePrefix: prod-
resources:
  - awx.yaml
  - content.yaml
configMapGenerator:
  - name: releases
    files: [releases.yml]
secretGenerator:
  - name: logins
    literals: [ldap=a, ann=b, api=c, slack=d, signing=e]
transformers:
  - renderer.yaml
