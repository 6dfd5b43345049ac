apiVersion: ascender.ansible.com/v1beta1
kind: AscenderBackup
metadata:
  name: nightly
spec:
  deployment_name: ascender
  schedule: "15 2 * * *"
  keep: 7
