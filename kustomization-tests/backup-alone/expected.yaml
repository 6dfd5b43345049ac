apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: awx-backup
    app.kubernetes.io/part-of: awx
    app.kubernetes.io/version: 24.6.1
  name: nightly-backup
  namespace: awx
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: awx-backup
    app.kubernetes.io/part-of: awx
    app.kubernetes.io/version: 24.6.1
  name: nightly-backup
  namespace: awx
rules:
- apiGroups:
  - ""
  resources:
  - configmaps
  verbs:
  - create
- apiGroups:
  - ""
  resourceNames:
  - awx-state
  resources:
  - configmaps
  verbs:
  - get
  - patch
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - get
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - list
- apiGroups:
  - apps
  resources:
  - deployments
  verbs:
  - list
- apiGroups:
  - batch
  resources:
  - jobs
  verbs:
  - list
- apiGroups:
  - networking.k8s.io
  resources:
  - ingresses
  verbs:
  - list
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: awx-backup
    app.kubernetes.io/part-of: awx
    app.kubernetes.io/version: 24.6.1
  name: nightly-backup
  namespace: awx
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: nightly-backup
subjects:
- kind: ServiceAccount
  name: nightly-backup
  namespace: awx
---
apiVersion: v1
data:
  __main__.py: <__main__.py in expected-scripts.yaml, sha256 4670a8212f766639>
  backup.py: <backup.py in expected-scripts.yaml, sha256 e8f8fffcef360a78>
  bucket.py: <bucket.py in expected-scripts.yaml, sha256 917b08336c18a2a3>
  config.py: <config.py in expected-scripts.yaml, sha256 affbcb16e5209750>
  database.py: <database.py in expected-scripts.yaml, sha256 d5e3abf631f27ff1>
  dump.sh: <dump.sh in expected-scripts.yaml, sha256 2d85df16efd5d4fa>
  evidence.py: <evidence.py in expected-scripts.yaml, sha256 500bf0e49c9aced6>
  job.json: |
    {
      "claim": "awx-backup-claim",
      "compress": true,
      "deployment": "awx",
      "keep": 7,
      "name": "nightly",
      "partition_hours": 3,
      "pg_dump_suffix": "",
      "s3": {
        "bucket": "backups",
        "prefix": "awx",
        "endpoint": "https://s3.example.com",
        "region": "us-east-1",
        "credentials_secret": "s3-login"
      },
      "scheduled": true,
      "skip_data": false,
      "verify": false
    }
  job.py: <job.py in expected-scripts.yaml, sha256 a428fe9c1d6c933d>
  kube_api.py: <kube_api.py in expected-scripts.yaml, sha256 7372ecb472dda7b0>
  partitions.py: <partitions.py in expected-scripts.yaml, sha256 c6024e7b649120be>
  retention.py: <retention.py in expected-scripts.yaml, sha256 f6d646cc20dbb277>
  room.py: <room.py in expected-scripts.yaml, sha256 f650d652f04a34e5>
  save_secrets.py: <save_secrets.py in expected-scripts.yaml, sha256 fc67339ce3f5f112>
  secret_key.py: <secret_key.py in expected-scripts.yaml, sha256 a3d844557190d129>
  state.py: <state.py in expected-scripts.yaml, sha256 82d8acefccf88f8e>
  steps.py: <steps.py in expected-scripts.yaml, sha256 36056c586d857cf3>
  store.py: <store.py in expected-scripts.yaml, sha256 bcb59adc2f1293b1>
  verification.py: <verification.py in expected-scripts.yaml, sha256 8450b8fa9b7a6eed>
  workloads.py: <workloads.py in expected-scripts.yaml, sha256 c7602b3af64cc059>
kind: ConfigMap
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: awx-backup
    app.kubernetes.io/part-of: awx
    app.kubernetes.io/version: 24.6.1
  name: nightly-backup
  namespace: awx
---
apiVersion: v1
data:
  AWS_ACCESS_KEY_ID: ZXhhbXBsZQ==
  AWS_SECRET_ACCESS_KEY: ZXhhbXBsZS1vbmx5
kind: Secret
metadata:
  name: s3-login-48ftb2t5gm
  namespace: awx
type: Opaque
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
  name: awx-backup-claim
  namespace: awx
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 5Gi
---
apiVersion: batch/v1
kind: CronJob
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/name: awx-backup
    app.kubernetes.io/part-of: awx
    app.kubernetes.io/version: 24.6.1
  name: nightly-backup
  namespace: awx
spec:
  concurrencyPolicy: Forbid
  jobTemplate:
    metadata:
      labels:
        app.kubernetes.io/component: awx
        app.kubernetes.io/managed-by: awx-operator
        app.kubernetes.io/name: awx-backup
        app.kubernetes.io/part-of: awx
        app.kubernetes.io/version: 24.6.1
    spec:
      activeDeadlineSeconds: 82800
      backoffLimit: 0
      podFailurePolicy:
        rules:
        - action: FailJob
          onExitCodes:
            operator: In
            values:
            - 3
      template:
        metadata:
          labels:
            app.kubernetes.io/component: awx
            app.kubernetes.io/managed-by: awx-operator
            app.kubernetes.io/name: awx-backup
            app.kubernetes.io/part-of: awx
            app.kubernetes.io/version: 24.6.1
        spec:
          containers:
          - args:
            - awx-python
            - -Bu
            - /opt/awx-krm
            - backup
            - finish
            env:
            - name: TMPDIR
              value: /var/run/awx-krm
            - name: JOB_NAME
              valueFrom:
                fieldRef:
                  fieldPath: metadata.labels['job-name']
            - name: JOB_UID
              valueFrom:
                fieldRef:
                  fieldPath: metadata.labels['controller-uid']
            image: quay.io/ansible/awx:24.6.1
            imagePullPolicy: IfNotPresent
            name: finish
            resources:
              limits:
                cpu: "1"
                memory: 4Gi
              requests:
                cpu: 25m
                memory: 32Mi
            securityContext:
              allowPrivilegeEscalation: false
              capabilities:
                drop:
                - ALL
            terminationMessagePolicy: FallbackToLogsOnError
            volumeMounts:
            - mountPath: /opt/awx-krm
              name: awx-krm-scripts
              readOnly: true
            - mountPath: /var/run/awx-krm
              name: awx-krm-work
            - mountPath: /backups
              name: backups
            - mountPath: /etc/awx-krm/s3
              name: awx-krm-s3
              readOnly: true
            - mountPath: /etc/awx-krm/instance
              name: awx-krm-instance
              readOnly: true
          initContainers:
          - args:
            - awx-python
            - -Bu
            - /opt/awx-krm
            - backup
            - prepare
            env:
            - name: TMPDIR
              value: /var/run/awx-krm
            - name: JOB_NAME
              valueFrom:
                fieldRef:
                  fieldPath: metadata.labels['job-name']
            - name: JOB_UID
              valueFrom:
                fieldRef:
                  fieldPath: metadata.labels['controller-uid']
            image: quay.io/ansible/awx:24.6.1
            imagePullPolicy: IfNotPresent
            name: prepare
            resources:
              limits:
                cpu: "1"
                memory: 4Gi
              requests:
                cpu: 25m
                memory: 32Mi
            securityContext:
              allowPrivilegeEscalation: false
              capabilities:
                drop:
                - ALL
            terminationMessagePolicy: FallbackToLogsOnError
            volumeMounts:
            - mountPath: /opt/awx-krm
              name: awx-krm-scripts
              readOnly: true
            - mountPath: /var/run/awx-krm
              name: awx-krm-work
            - mountPath: /backups
              name: backups
            - mountPath: /etc/awx-krm/s3
              name: awx-krm-s3
              readOnly: true
            - mountPath: /etc/awx-krm/instance
              name: awx-krm-instance
              readOnly: true
          - command:
            - bash
            - /opt/awx-krm/dump.sh
            - /var/run/awx-krm
            env:
            - name: TMPDIR
              value: /var/run/awx-krm
            image: quay.io/sclorg/postgresql-15-c9s:latest
            imagePullPolicy: IfNotPresent
            name: dump
            resources:
              limits:
                cpu: "1"
                memory: 4Gi
              requests:
                cpu: 25m
                memory: 32Mi
            securityContext:
              allowPrivilegeEscalation: false
              capabilities:
                drop:
                - ALL
            terminationMessagePolicy: FallbackToLogsOnError
            volumeMounts:
            - mountPath: /opt/awx-krm
              name: awx-krm-scripts
              readOnly: true
            - mountPath: /var/run/awx-krm
              name: awx-krm-work
            - mountPath: /backups
              name: backups
          restartPolicy: Never
          securityContext:
            fsGroup: 26
            fsGroupChangePolicy: OnRootMismatch
            runAsNonRoot: true
            runAsUser: 26
            seccompProfile:
              type: RuntimeDefault
          serviceAccountName: nightly-backup
          volumes:
          - configMap:
              items:
              - key: __main__.py
                path: __main__.py
              - key: backup.py
                path: awx_krm/backup.py
              - key: bucket.py
                path: awx_krm/bucket.py
              - key: config.py
                path: awx_krm/config.py
              - key: database.py
                path: awx_krm/database.py
              - key: dump.sh
                path: dump.sh
              - key: evidence.py
                path: awx_krm/evidence.py
              - key: job.json
                path: job.json
              - key: job.py
                path: awx_krm/job.py
              - key: kube_api.py
                path: awx_krm/kube_api.py
              - key: partitions.py
                path: awx_krm/partitions.py
              - key: retention.py
                path: awx_krm/retention.py
              - key: room.py
                path: awx_krm/room.py
              - key: save_secrets.py
                path: awx_krm/save_secrets.py
              - key: secret_key.py
                path: awx_krm/secret_key.py
              - key: state.py
                path: awx_krm/state.py
              - key: steps.py
                path: awx_krm/steps.py
              - key: store.py
                path: awx_krm/store.py
              - key: verification.py
                path: awx_krm/verification.py
              - key: workloads.py
                path: awx_krm/workloads.py
              name: nightly-backup
            name: awx-krm-scripts
          - emptyDir:
              medium: Memory
            name: awx-krm-work
          - name: backups
            persistentVolumeClaim:
              claimName: awx-backup-claim
          - name: awx-krm-s3
            secret:
              optional: true
              secretName: s3-login-48ftb2t5gm
          - configMap:
              items:
              - key: instance.json
                path: instance.json
              name: awx-scripts
              optional: true
            name: awx-krm-instance
  schedule: 15 2 * * *
  timeZone: Europe/Paris
