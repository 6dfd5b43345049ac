apiVersion: awx.ansible.com/v1beta1
kind: AWX
metadata:
  name: awx
spec:
  external_url: https://awx.example.com
  http_proxy: http://proxy.example.com:3128
  https_proxy: http://proxy.example.com:3128
  no_proxy: .corp.example.com,10.0.0.0/8
  ee_extra_env:
    - name: NO_PROXY
      value: git.example.com
---
apiVersion: awx.ansible.com/v1alpha1
kind: AWXMeshIngress
metadata:
  name: inner
spec:
  deployment_name: awx
---
apiVersion: awx.ansible.com/v1beta1
kind: AWXBackup
metadata:
  name: nightly
spec:
  deployment_name: awx
  schedule: "@daily"
  s3:
    bucket: backups
