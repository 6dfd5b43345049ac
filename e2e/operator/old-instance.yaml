# What the AWX of old.yaml owns.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Secret
    metadata:
      name: awx-postgres-configuration
      labels: &labels
        app.kubernetes.io/name: awx
        app.kubernetes.io/part-of: awx
        app.kubernetes.io/component: awx
        app.kubernetes.io/managed-by: awx-operator
    stringData: {type: managed, host: awx-postgres, port: "5432", database: awx, username: awx, password: database-s3cret}
  - apiVersion: v1
    kind: Secret
    metadata: {name: awx-secret-key, labels: *labels}
    stringData: {secret_key: key-s3cret}
  - apiVersion: v1
    kind: Secret
    metadata: {name: awx-broadcast-websocket, labels: *labels}
    stringData: {secret: websocket-s3cret}
  - apiVersion: v1
    kind: Secret
    metadata: {name: awx-app-credentials, labels: *labels}
    stringData:
      credentials.py: |
        DATABASES = {"default": dict(
            ENGINE="awx.main.db.profiled_pg", HOST="awx-postgres", NAME="awx", USER="awx", PASSWORD="database-s3cret",
        )}
  - apiVersion: v1
    kind: ConfigMap
    metadata: {name: awx-awx-configmap, labels: *labels}
    data:
      settings: |
        SECRET_KEY = open("/etc/tower/SECRET_KEY", "rb").read().strip()
  - apiVersion: v1
    kind: ServiceAccount
    metadata: {name: awx, labels: *labels}
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: awx-projects-claim, labels: *labels}
    spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 8Gi}}}
  - apiVersion: v1
    kind: Service
    metadata: {name: awx-service, labels: *labels}
    spec:
      type: NodePort
      ports: [{name: http, port: 80, targetPort: 8052, protocol: TCP}]
      selector: &awx {app.kubernetes.io/name: awx, app.kubernetes.io/component: awx, app.kubernetes.io/managed-by: awx-operator}
  - apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: awx-ingress, labels: *labels, annotations: {example.com/timeout: "600"}}
    spec:
      rules:
        - host: awx.example.com
          http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: awx-service, port: {number: 80}}}}]}

  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: awx-postgres}
    spec:
      serviceName: awx
      replicas: 1
      selector:
        matchLabels: &postgres
          app.kubernetes.io/name: postgres
          app.kubernetes.io/instance: postgres-awx
          app.kubernetes.io/component: database
          app.kubernetes.io/managed-by: awx-operator
      template:
        metadata:
          labels: &postgresPod {<<: *postgres, app.kubernetes.io/part-of: awx}
        spec:
          containers:
            - name: postgres
              image: postgres:12
              # So that only a client can start a transaction that writes.
              args: [-c, autovacuum=off]
              resources: &some {requests: {cpu: 30m}}
              env:
                - {name: POSTGRESQL_DATABASE, valueFrom: &database {secretKeyRef: {name: awx-postgres-configuration, key: database}}}
                - {name: POSTGRESQL_USER, valueFrom: &user {secretKeyRef: {name: awx-postgres-configuration, key: username}}}
                - {name: POSTGRES_DB, valueFrom: *database}
                - {name: POSTGRES_USER, valueFrom: *user}
                - {name: POSTGRES_PASSWORD, valueFrom: {secretKeyRef: {name: awx-postgres-configuration, key: password}}}
                - {name: PGDATA, value: /var/lib/postgresql/data/pgdata}
                - {name: POSTGRES_INITDB_ARGS, value: --auth-host=scram-sha-256}
                - {name: POSTGRES_HOST_AUTH_METHOD, value: scram-sha-256}
              volumeMounts: [{name: postgres, mountPath: /var/lib/postgresql/data, subPath: data}]
      volumeClaimTemplates:
        - metadata: {name: postgres}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 8Gi}}}
  - apiVersion: v1
    kind: Service
    metadata: {name: awx-postgres}
    spec: {clusterIP: None, ports: [{port: 5432}], selector: *postgresPod}

  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: awx, labels: *labels}
    spec:
      replicas: 1
      selector: {matchLabels: *awx}
      template:
        metadata: {labels: *labels}
        spec:
          serviceAccountName: awx
          securityContext: {fsGroup: 1000}
          containers:
            - {name: awx-web, image: "quay.io/ansible/awx:21.0.0", args: [sleep, infinity]}
            - name: awx-task
              image: quay.io/ansible/awx:21.0.0
              args: [sleep, infinity]
              resources: *some
              volumeMounts:
                - {name: awx-application-credentials, mountPath: /etc/tower/conf.d/credentials.py, subPath: credentials.py}
                - {name: awx-secret-key, mountPath: /etc/tower/SECRET_KEY, subPath: SECRET_KEY}
                - {name: awx-settings, mountPath: /etc/tower/settings.py, subPath: settings.py}
                - {name: awx-projects, mountPath: /var/lib/awx/projects}
          volumes:
            - {name: awx-application-credentials, secret: {secretName: awx-app-credentials}}
            - {name: awx-secret-key, secret: {secretName: awx-secret-key, items: [{key: secret_key, path: SECRET_KEY}]}}
            - {name: awx-settings, configMap: {name: awx-awx-configmap, items: [{key: settings, path: settings.py}]}}
            - {name: awx-projects, persistentVolumeClaim: {claimName: awx-projects-claim}}
