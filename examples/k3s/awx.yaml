apiVersion: awx.ansible.com/v1beta1
kind: AWX
metadata:
  name: awx
spec:
  # k3s comes with Traefik, which serves a self-signed certificate until you set ingress_tls_secret.
  ingress_type: ingress
  ingress_class_name: traefik
  hostname: awx.home.arpa
  external_url: https://awx.home.arpa

  # local-path volumes are folders on the node, so they have no ReadWriteMany.
  postgres_storage_class: local-path
  projects_persistence: true
  projects_storage_class: local-path
  projects_storage_access_mode: ReadWriteOnce
  projects_storage_size: 2Gi

  # Each worker holds a copy of AWX in memory, and a few people need no more than two.
  uwsgi_processes: 2
