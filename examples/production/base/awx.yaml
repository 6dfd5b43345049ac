apiVersion: awx.ansible.com/v1beta1
kind: AWX
metadata:
  name: awx
spec:
  admin_email: platform@example.com
  create_preload_data: false

  # Every image is pinned, so nothing changes without a commit. docs/guides/update-with-renovate.md keeps them current.
  image: quay.io/ansible/awx:24.6.1
  control_plane_ee_image: quay.io/ansible/awx-ee:24.6.1
  ee_images:
    - name: AWX EE
      image: quay.io/ansible/awx-ee:24.6.1
  redis_image: docker.io/redis:7.4.6
  # The tools of backups, which must not be older than the server in database.yaml.
  postgres_image: quay.io/sclorg/postgresql-16-c9s:20261104

  pod_security: restricted
  network_policies: true
  pod_disruption_budget: true
  # The labels by which your Prometheus selects ServiceMonitors and rules.
  monitoring:
    labels: {release: kube-prometheus-stack}

  # CloudNativePG makes the Secrets awx-db-app and awx-db-ca for the Cluster in database.yaml.
  postgres_configuration_secret: awx-db-app
  postgres_connection: {sslmode: verify-full}
  ca_trust_bundle: /etc/database-ca/ca.crt
  extra_volumes:
    - name: database-ca
      secret:
        secretName: awx-db-ca
        items: [{key: ca.crt, path: ca.crt}]
  web_extra_volume_mounts: &database-ca
    - {name: database-ca, mountPath: /etc/database-ca, readOnly: true}
  task_extra_volume_mounts: *database-ca

  # TLS ends at the Ingress. Each overlay sets hostname and external_url.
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
