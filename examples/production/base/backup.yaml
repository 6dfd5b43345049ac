apiVersion: awx.ansible.com/v1beta1
kind: AWXBackup
metadata:
  name: nightly
spec:
  deployment_name: awx
  schedule: "15 2 * * *"
  time_zone: Etc/UTC
  keep: 14
  verify: true
  backup_storage_requirements: 20Gi
