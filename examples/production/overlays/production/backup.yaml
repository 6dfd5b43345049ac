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
  # The copy that survives the cluster. It holds AWX's secret key, so each overlay has a bucket of its own.
  s3:
    bucket: example-awx-production
    region: eu-west-1
    # kubectl -n awx create secret generic backup-login --from-file=AWS_ACCESS_KEY_ID --from-file=AWS_SECRET_ACCESS_KEY
    credentials_secret: backup-login
