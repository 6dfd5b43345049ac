apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/instance: fleet
    app.kubernetes.io/managed-by: awx-krm
    app.kubernetes.io/name: cluster-federation
  name: fleet-enrol
  namespace: stackrox
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/instance: fleet
    app.kubernetes.io/managed-by: awx-krm
    app.kubernetes.io/name: cluster-federation
  name: fleet-enrol
  namespace: stackrox
rules:
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - create
- apiGroups:
  - ""
  resourceNames:
  - cluster-registration-secret
  resources:
  - secrets
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/instance: fleet
    app.kubernetes.io/managed-by: awx-krm
    app.kubernetes.io/name: cluster-federation
  name: fleet-enrol
  namespace: stackrox
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: fleet-enrol
subjects:
- kind: ServiceAccount
  name: fleet-enrol
  namespace: stackrox
---
apiVersion: v1
data:
  __main__.py: <__main__.py in expected-scripts.yaml, sha256 4670a8212f766639>
  central.json: |
    {
      "ca": "-----BEGIN CERTIFICATE-----\nMIIBezCCASGgAwIBAgIUPMojwnUE8JSkefR0AREVKAMK2+IwCgYIKoZIzj0EAwIw\nEjEQMA4GA1UEAwwHZXhhbXBsZTAgFw0yNjEyMjUyMTE0NTRaGA8yMTI2MTIwMTIx\nMTQ1NFowEjEQMA4GA1UEAwwHZXhhbXBsZTBZMBMGByqGSM49AgEGCCqGSM49AwEH\nA0IABHtuR698RGnz6bjAhREimpH6x8XiBUoIy2jGQ/SDGeDzND0pi3f8zpREuhEK\nubsC+UPhfpWn5RD7mHDlAO0o0LKjUzBRMB0GA1UdDgQWBBRdklCufmTai65uNH7a\nkeoztrzG4DAfBgNVHSMEGDAWgBRdklCufmTai65uNH7akeoztrzG4DAPBgNVHRMB\nAf8EBTADAQH/MAoGCCqGSM49BAMCA0gAMEUCIQDkFloiqKPNQtVhUwOl4yglmpnE\nS+8r0brjnHzRNuIrEwIgPLlFRVDlG1vobYfLETEaf/d/88lpxNjQA0w9LHjwrlc=\n-----END CERTIFICATE-----\n",
      "cluster": "production-eu",
      "request_timeout": 30,
      "server_name": "",
      "timeout": 900,
      "url": "https://central.example.test:443"
    }
  central.py: <central.py in expected-scripts.yaml, sha256 283621cc1b722407>
  enrol.py: <enrol.py in expected-scripts.yaml, sha256 830ffab7cef2208b>
  health.py: <health.py in expected-scripts.yaml, sha256 14a43fad7ac043ed>
kind: ConfigMap
metadata:
  labels:
    app.kubernetes.io/instance: fleet
    app.kubernetes.io/managed-by: awx-krm
    app.kubernetes.io/name: cluster-federation
  name: fleet-scripts
  namespace: stackrox
---
apiVersion: v1
data:
  token: bm90LWEtcmVhbC10b2tlbg==
kind: Secret
metadata:
  name: central-token-879htmcftm
  namespace: stackrox
type: Opaque
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Force=true,Replace=true
    kustomize.toolkit.fluxcd.io/force: enabled
  labels:
    app.kubernetes.io/instance: fleet
    app.kubernetes.io/managed-by: awx-krm
    app.kubernetes.io/name: cluster-federation
  name: fleet-enrol-e6d488adf8
  namespace: stackrox
spec:
  podFailurePolicy:
    rules:
    - action: FailJob
      onExitCodes:
        operator: In
        values:
        - 3
  template:
    metadata:
      annotations:
        awx-krm.dev/checksum: 6b8d20652877782177c937a5e6eaa69b
      labels:
        app.kubernetes.io/component: enrol
        app.kubernetes.io/instance: fleet
        app.kubernetes.io/managed-by: awx-krm
        app.kubernetes.io/name: cluster-federation
    spec:
      containers:
      - command:
        - python3
        - -u
        - /opt/awx-krm
        - enrol
        image: docker.io/library/python:3.12-slim
        name: enrol
        resources:
          requests:
            cpu: 10m
            memory: 32Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /opt/awx-krm
          name: scripts
          readOnly: true
        - mountPath: /run/central
          name: token
          readOnly: true
      restartPolicy: Never
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: fleet-enrol
      volumes:
      - configMap:
          items:
          - key: __main__.py
            path: __main__.py
          - key: central.py
            path: awx_krm/central.py
          - key: enrol.py
            path: awx_krm/enrol.py
          - key: central.json
            path: central.json
          name: fleet-scripts
        name: scripts
      - name: token
        secret:
          items:
          - key: token
            path: token
          secretName: central-token-879htmcftm
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Force=true,Replace=true
    kustomize.toolkit.fluxcd.io/force: enabled
  labels:
    app.kubernetes.io/instance: fleet
    app.kubernetes.io/managed-by: awx-krm
    app.kubernetes.io/name: cluster-federation
  name: fleet-health-a917c52b8a
  namespace: stackrox
spec:
  podFailurePolicy:
    rules:
    - action: FailJob
      onExitCodes:
        operator: In
        values:
        - 3
  template:
    metadata:
      annotations:
        awx-krm.dev/checksum: 8d92e841dab3845ece8e0e6d14c4dc4a
        awx-krm.dev/services: 17eb1162afcfbc2dec688c7c88d130f3
      labels:
        app.kubernetes.io/component: health
        app.kubernetes.io/instance: fleet
        app.kubernetes.io/managed-by: awx-krm
        app.kubernetes.io/name: cluster-federation
    spec:
      automountServiceAccountToken: false
      containers:
      - command:
        - python3
        - -u
        - /opt/awx-krm
        - health
        image: docker.io/library/python:3.12-slim
        name: health
        resources:
          requests:
            cpu: 10m
            memory: 32Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /opt/awx-krm
          name: scripts
          readOnly: true
        - mountPath: /run/central
          name: token
          readOnly: true
      restartPolicy: Never
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      volumes:
      - configMap:
          items:
          - key: __main__.py
            path: __main__.py
          - key: central.py
            path: awx_krm/central.py
          - key: health.py
            path: awx_krm/health.py
          - key: central.json
            path: central.json
          name: fleet-scripts
        name: scripts
      - name: token
        secret:
          items:
          - key: token
            path: token
          secretName: central-token-879htmcftm
---
apiVersion: platform.stackrox.io/v1alpha1
kind: SecuredCluster
metadata:
  labels:
    app.kubernetes.io/instance: fleet
    app.kubernetes.io/managed-by: awx-krm
    app.kubernetes.io/name: cluster-federation
  name: stackrox-secured-cluster-services
  namespace: stackrox
spec:
  admissionControl:
    replicas: 3
  centralEndpoint: central.example.test:443
  clusterName: production-eu
  perNode:
    collector:
      resources:
        requests:
          cpu: 50m
          memory: 200Mi
  tls:
    additionalCAs:
    - content: |
        -----BEGIN CERTIFICATE-----
        MIIBezCCASGgAwIBAgIUPMojwnUE8JSkefR0AREVKAMK2+IwCgYIKoZIzj0EAwIw
        EjEQMA4GA1UEAwwHZXhhbXBsZTAgFw0yNjEyMjUyMTE0NTRaGA8yMTI2MTIwMTIx
        MTQ1NFowEjEQMA4GA1UEAwwHZXhhbXBsZTBZMBMGByqGSM49AgEGCCqGSM49AwEH
        A0IABHtuR698RGnz6bjAhREimpH6x8XiBUoIy2jGQ/SDGeDzND0pi3f8zpREuhEK
        ubsC+UPhfpWn5RD7mHDlAO0o0LKjUzBRMB0GA1UdDgQWBBRdklCufmTai65uNH7a
        keoztrzG4DAfBgNVHSMEGDAWgBRdklCufmTai65uNH7akeoztrzG4DAPBgNVHRMB
        Af8EBTADAQH/MAoGCCqGSM49BAMCA0gAMEUCIQDkFloiqKPNQtVhUwOl4yglmpnE
        S+8r0brjnHzRNuIrEwIgPLlFRVDlG1vobYfLETEaf/d/88lpxNjQA0w9LHjwrlc=
        -----END CERTIFICATE-----
      name: central.crt
