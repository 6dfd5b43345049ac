# A database of the user's own, so that its host name can be mistyped.
apiVersion: v1
kind: Service
metadata: {name: database}
spec:
  selector: {app: database}
  ports: [{port: 5432}]
---
apiVersion: v1
kind: Pod
metadata:
  name: database
  labels: {app: database}
spec:
  containers:
    - name: postgres
      image: quay.io/sclorg/postgresql-15-c9s:latest
      env:
        - {name: POSTGRESQL_DATABASE, value: awx}
        - {name: POSTGRESQL_USER, value: awx}
        - {name: POSTGRESQL_PASSWORD, value: s3cret}
      readinessProbe: {tcpSocket: {port: 5432}, periodSeconds: 2}
      resources: {requests: {cpu: 10m}}
