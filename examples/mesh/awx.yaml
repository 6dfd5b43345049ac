apiVersion: awx.ansible.com/v1beta1
kind: AWX
metadata:
  name: awx
spec:
  ingress_type: ingress
  ingress_class_name: traefik
  hostname: awx.example.com
  ingress_tls_secret: awx-tls
  external_url: https://awx.example.com
