apiVersion: awx.ansible.com/v1beta1
kind: AWX
metadata:
  name: awx
spec:
  hostname: awx.staging.example.com
  external_url: https://awx.staging.example.com
