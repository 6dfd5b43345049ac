apiVersion: awx.ansible.com/v1beta1
kind: AWX
metadata:
  name: awx
spec:
  security_context_settings: {readOnlyRootFilesystem: true}
  postgres_security_context_settings: {readOnlyRootFilesystem: true}

  web_resource_requirements: &large
    requests: {cpu: 250m, memory: 1Gi}
    limits: {cpu: 2, memory: 2Gi}
  task_resource_requirements: *large
  postgres_resource_requirements: *large
  ee_resource_requirements: &small
    requests: {cpu: 50m, memory: 192Mi}
    limits: {cpu: 500m, memory: 512Mi}
  redis_resource_requirements: *small
  rsyslog_resource_requirements: *small

  web_extra_env:
    - name: OIDC_KEY
      valueFrom:
        secretKeyRef: {name: oidc, key: key}
  extra_volumes:
    - name: oidc
      secret: {secretName: oidc}
  web_extra_volume_mounts:
    - {name: oidc, mountPath: /etc/oidc}
  extra_settings:
    - {setting: SOCIAL_AUTH_OIDC_KEY, value: 'os.environ["OIDC_KEY"]'}
    - {setting: SOCIAL_AUTH_OIDC_SECRET, value: 'open("/etc/oidc/secret").read()'}
