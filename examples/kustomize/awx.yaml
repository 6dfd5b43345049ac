apiVersion: awx.ansible.com/v1beta1
kind: AWX
metadata:
  name: awx
spec:
  ingress_type: ingress
  ingress_hosts:
    - hostname: awx.example.com
      tls_secret: awx-tls
  external_url: https://awx.example.com
