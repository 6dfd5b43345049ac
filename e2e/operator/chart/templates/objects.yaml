# The test gives the operator, the AWX and the admin's password from resources.yaml.
{{ .Values.resources }}
---
apiVersion: v1
kind: Namespace
metadata: {name: {{ .Release.Namespace }}}
---
apiVersion: v1
kind: Secret
metadata: {name: awx-secret-key}
stringData: {secret_key: key-s3cret}
---
apiVersion: v1
kind: Secret
metadata: {name: awx-postgres-configuration}
stringData: {password: database-s3cret}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: postgres-15-awx-postgres-15-0}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 8Gi}}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: awx-projects-claim}
spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 8Gi}}}
---
# This stands for a Job that clears the data away.
apiVersion: v1
kind: ConfigMap
metadata:
  name: delete-hook
  annotations: {helm.sh/hook: "pre-delete,post-delete"}
