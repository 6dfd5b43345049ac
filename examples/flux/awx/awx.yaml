apiVersion: awx.ansible.com/v1beta1
kind: AWX
metadata:
  name: awx
  annotations:
    # This cluster has one node. With more, the projects need ReadWriteMany.
    awx-krm.dev/ignore: claim-for-one-node
spec:
  projects_persistence: true
  projects_storage_access_mode: ReadWriteOnce
  ingress_type: ingress
  # Flux fills in DOMAIN, from postBuild in its Kustomization.
  ingress_hosts:
    - hostname: awx.${DOMAIN}
      tls_secret: awx-tls
  external_url: https://awx.${DOMAIN}
