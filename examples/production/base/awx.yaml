apiVersion: awx.ansible.com/v1beta1
kind: AWX
metadata:
  name: awx
spec:
  pod_security: restricted
  network_policies: true
  pod_disruption_budget: true

  # The Secret that CloudNativePG makes for a Cluster named awx-db in the same namespace.
  postgres_managed: false
  postgres_configuration_secret: awx-db-app
  postgres_secret_keys:
    database: dbname
  postgres_connection:
    sslmode: require
  # The server's version. It picks the pg_dump of backups, which must not be older.
  postgres_major_version: 16

  ingress_type: ingress
  ingress_tls_secret: awx-tls
  ingress_annotations:
    cert-manager.io/cluster-issuer: letsencrypt
  csrf_cookie_secure: true
  session_cookie_secure: true

  # The default requests are far below what AWX uses: about 950Mi for web, and 675Mi for task.
  web_resource_requirements:
    requests: {cpu: 250m, memory: 1536Mi}
    limits: {memory: 3Gi}
  # AWX works out how many jobs a task pod can control from these limits.
  task_resource_requirements:
    requests: {cpu: 500m, memory: 1Gi}
    limits: {cpu: 2, memory: 4Gi}
  ee_resource_requirements:
    requests: {cpu: 100m, memory: 256Mi}
  rsyslog_resource_requirements:
    requests: {cpu: 100m, memory: 192Mi}
  # The migration Job takes these too.
  init_container_resource_requirements:
    requests: {cpu: 100m, memory: 384Mi}
