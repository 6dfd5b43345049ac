# output.yaml is what release 0.1.0 made of this with `awx-krm render --namespace the-namespace`.
# Neither file may change: users have such output in their clusters.
apiVersion: awx.ansible.com/v1beta1
kind: AWX
metadata:
  name: awx
spec:
  projects_persistence: true
  termination_grace_period_seconds: 3600
  uwsgi_processes: 1
  web_readiness_initial_delay: 1
  web_resource_requirements: &tiny {requests: {cpu: 10m, memory: 1Mi}}
  task_resource_requirements: *tiny
  ee_resource_requirements: *tiny
  redis_resource_requirements: *tiny
  rsyslog_resource_requirements: *tiny
  init_container_resource_requirements: *tiny
---
apiVersion: awx.ansible.com/v1beta1
kind: AWXBackup
metadata:
  name: once
spec:
  deployment_name: awx
  backup_resource_requirements: {requests: {cpu: 10m, memory: 1Mi}}
