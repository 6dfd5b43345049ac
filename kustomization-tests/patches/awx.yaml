apiVersion: awx.ansible.com/v1beta1
kind: AWX
metadata:
  name: awx
spec:
  pod_security: restricted
  postgres_managed: false
  postgres_configuration_secret: database
  postgres_connection: {host: 127.0.0.1}
  job_annotations:
    sidecar.istio.io/nativeSidecar: "true"
  patches:
    - target: {kind: Deployment|Job, name: awx-(web|task|migration)}
      patch: |
        spec:
          template:
            spec:
              initContainers:
                - name: proxy
                  image: registry.example.com/proxy:1
                  restartPolicy: Always
                  envFrom: [{secretRef: {name: proxy-login}}]
                  securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
    - patch:
        kind: Deployment
        metadata: {name: awx-web}
        spec:
          template:
            spec:
              containers:
                - {name: awx-web, workingDir: /tmp}
    - target: {kind: Service}
      patch: '[{"op": "add", "path": "/spec/sessionAffinity", "value": "ClientIP"}]'
---
apiVersion: awx.ansible.com/v1beta1
kind: AWXBackup
metadata:
  name: nightly
spec:
  deployment_name: awx
  schedule: "@daily"
  patches:
    - target: {kind: PersistentVolumeClaim, name: awx-backup-claim}
      patch: |
        - {op: add, path: /metadata/labels/tier, value: cold}
