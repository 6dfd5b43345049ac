# An install of operator 0.21 to 0.25: one Deployment for web and task, and Docker's PostgreSQL 12.
# Names, selectors, the claim template and the CRD's defaults are the operator's. AWX only sleeps.
apiVersion: apps/v1
kind: Deployment
metadata: {name: awx-operator-controller-manager}
spec:
  replicas: 1
  selector: {matchLabels: {control-plane: controller-manager}}
  template:
    metadata: {labels: {control-plane: controller-manager}}
    spec:
      containers:
        - {name: awx-manager, image: "quay.io/ansible/awx-ee:24.6.1", args: [sleep, infinity]}
---
apiVersion: v1
kind: Secret
metadata: {name: own-admin-password}
stringData: {password: admin-s3cret}
---
apiVersion: awx.ansible.com/v1beta1
kind: AWX
metadata: {name: awx}
spec:
  admin_password_secret: own-admin-password
  garbage_collect_secrets: true
  image: quay.io/ansible/awx
  image_version: 21.0.0
  init_container_image: quay.io/centos/centos
  init_container_image_version: stream8
  postgres_data_path: /var/lib/postgresql/data/pgdata
  service_type: NodePort
  ingress_type: ingress
  hostname: awx.example.com
  ingress_annotations: |
    example.com/timeout: "600"
  projects_persistence: true
  web_resource_requirements: &tiny {requests: {cpu: 10m, memory: 1Mi}}
  task_resource_requirements: *tiny
  ee_resource_requirements: *tiny
  # Filled in from the CRD.
  admin_user: admin
  create_preload_data: true
  image_pull_policy: IfNotPresent
  loadbalancer_port: 80
  loadbalancer_protocol: http
  nodeport_port: 30080
  projects_storage_access_mode: ReadWriteMany
  projects_storage_size: 8Gi
  replicas: 1
  route_tls_termination_mechanism: Edge
  task_privileged: false
status: {version: 21.0.0}
