apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/component: controller
    app.kubernetes.io/instance: par-edge
    app.kubernetes.io/managed-by: awx-krm
    app.kubernetes.io/name: edge-ingress
  name: par-edge-controller
  namespace: edge
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/component: controller
    app.kubernetes.io/instance: par-edge
    app.kubernetes.io/managed-by: awx-krm
    app.kubernetes.io/name: edge-ingress
  name: edge-ingress.edge.par-edge
rules:
- apiGroups:
  - ""
  resources:
  - configmaps
  - secrets
  - services
  verbs:
  - list
  - watch
- apiGroups:
  - discovery.k8s.io
  resources:
  - endpointslices
  verbs:
  - list
  - watch
- apiGroups:
  - networking.k8s.io
  resources:
  - ingressclasses
  - ingresses
  verbs:
  - list
  - watch
- apiGroups:
  - networking.k8s.io
  resources:
  - ingresses/status
  verbs:
  - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/component: controller
    app.kubernetes.io/instance: par-edge
    app.kubernetes.io/managed-by: awx-krm
    app.kubernetes.io/name: edge-ingress
  name: edge-ingress.edge.par-edge
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: edge-ingress.edge.par-edge
subjects:
- kind: ServiceAccount
  name: par-edge-controller
  namespace: edge
---
apiVersion: v1
data:
  check-controller.sh: <check-controller.sh in expected-scripts.yaml, sha256 7a8dd36feff677c6>
  keepalived.conf: |
    global_defs {
      vrrp_version 3
      enable_script_security
      script_user root
      vrrp_notify_fifo /run/edge/events
      vrrp_notify_fifo_script "/bin/bash /opt/awx-krm/record-state.sh"
    }

    vrrp_script controller {
      script "/bin/bash /opt/awx-krm/check-controller.sh"
      interval 1
      fall 3
      rise 2
      init_fail
    }

    vrrp_instance edge {
      interface ens2
      virtual_router_id 51
      advert_int 1
      # The nodes are equals, and one that comes back leaves the address where it is.
      state BACKUP
      priority 100
      nopreempt
      # A line with @ is for that node alone, and one with @^ for the others.
      @10.0.0.11 unicast_src_ip 10.0.0.11
      @10.0.0.12 unicast_src_ip 10.0.0.12
      unicast_peer {
        @^10.0.0.11 10.0.0.11
        @^10.0.0.12 10.0.0.12
      }
      virtual_ipaddress {
        192.0.2.10
      }
      track_script {
        controller
      }
    }
  record-state.sh: <record-state.sh in expected-scripts.yaml, sha256 4704d60c8252e246>
  run-hook.sh: <run-hook.sh in expected-scripts.yaml, sha256 65c038459ea98635>
  run-keepalived.sh: <run-keepalived.sh in expected-scripts.yaml, sha256 6fb21505fc73d461>
  scaleway.json: |
    {
      "server_ids": {},
      "zone_url": "https://scaleway.example.test/instance/v1/zones/fr-par-1"
    }
  scaleway.py: <scaleway.py in expected-scripts.yaml, sha256 dddcb5f0af3df956>
kind: ConfigMap
metadata:
  labels:
    app.kubernetes.io/component: keepalived
    app.kubernetes.io/instance: par-edge
    app.kubernetes.io/managed-by: awx-krm
    app.kubernetes.io/name: edge-ingress
  name: par-edge-keepalived
  namespace: edge
---
apiVersion: v1
data:
  token: bm90LWEtcmVhbC10b2tlbg==
kind: Secret
metadata:
  name: par-scaleway-879htmcftm
  namespace: edge
type: Opaque
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/component: controller
    app.kubernetes.io/instance: par-edge
    app.kubernetes.io/managed-by: awx-krm
    app.kubernetes.io/name: edge-ingress
  name: par-edge-controller
  namespace: edge
spec:
  ports:
  - name: http
    port: 80
    targetPort: http
  - name: https
    port: 443
    targetPort: https
  selector:
    app.kubernetes.io/component: controller
    app.kubernetes.io/instance: par-edge
    app.kubernetes.io/name: edge-ingress
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/component: default-backend
    app.kubernetes.io/instance: par-edge
    app.kubernetes.io/managed-by: awx-krm
    app.kubernetes.io/name: edge-ingress
  name: par-edge-default-backend
  namespace: edge
spec:
  ports:
  - port: 80
    targetPort: http
  selector:
    app.kubernetes.io/component: default-backend
    app.kubernetes.io/instance: par-edge
    app.kubernetes.io/name: edge-ingress
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/component: default-backend
    app.kubernetes.io/instance: par-edge
    app.kubernetes.io/managed-by: awx-krm
    app.kubernetes.io/name: edge-ingress
  name: par-edge-default-backend
  namespace: edge
spec:
  selector:
    matchLabels:
      app.kubernetes.io/component: default-backend
      app.kubernetes.io/instance: par-edge
      app.kubernetes.io/name: edge-ingress
  template:
    metadata:
      labels:
        app.kubernetes.io/component: default-backend
        app.kubernetes.io/instance: par-edge
        app.kubernetes.io/managed-by: awx-krm
        app.kubernetes.io/name: edge-ingress
    spec:
      automountServiceAccountToken: false
      containers:
      - args:
        - --entrypoints.web.address=:8080
        - --global.checknewversion=false
        - --global.sendanonymoususage=false
        image: docker.io/library/traefik:v3.7.9
        name: default-backend
        ports:
        - containerPort: 8080
          name: http
        readinessProbe:
          periodSeconds: 5
          tcpSocket:
            port: http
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
      nodeSelector:
        role: ingress-controller
      securityContext:
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  labels:
    app.kubernetes.io/component: controller
    app.kubernetes.io/instance: par-edge
    app.kubernetes.io/managed-by: awx-krm
    app.kubernetes.io/name: edge-ingress
  name: par-edge-controller
  namespace: edge
spec:
  minReadySeconds: 5
  selector:
    matchLabels:
      app.kubernetes.io/component: controller
      app.kubernetes.io/instance: par-edge
      app.kubernetes.io/name: edge-ingress
  template:
    metadata:
      labels:
        app.kubernetes.io/component: controller
        app.kubernetes.io/instance: par-edge
        app.kubernetes.io/managed-by: awx-krm
        app.kubernetes.io/name: edge-ingress
    spec:
      containers:
      - args:
        - --global.checknewversion=false
        - --global.sendanonymoususage=false
        - --entrypoints.web.address=:8000
        - --entrypoints.websecure.address=:8443
        - --entrypoints.traefik.address=:8080
        - --entrypoints.websecure.http.tls=true
        - --ping=true
        - --providers.kubernetesingressnginx=true
        - --providers.kubernetesingressnginx.httpentrypoint=web
        - --providers.kubernetesingressnginx.httpsentrypoint=websecure
        - --providers.kubernetesingressnginx.ingressclass=public
        - --providers.kubernetesingressnginx.ingressclassbyname=true
        - --providers.kubernetesingressnginx.controllerclass=awx-krm.dev/none
        - --providers.kubernetesingressnginx.watchingresswithoutclass=true
        - --providers.kubernetesingressnginx.defaultbackendservice=$(POD_NAMESPACE)/par-edge-default-backend
        - --providers.kubernetesingressnginx.publishstatusaddress=192.0.2.10
        env:
        - name: POD_NAMESPACE
          valueFrom:
            fieldRef:
              fieldPath: metadata.namespace
        image: docker.io/library/traefik:v3.7.9
        livenessProbe:
          failureThreshold: 6
          httpGet:
            path: /ping
            port: ping
          timeoutSeconds: 3
        name: traefik
        ports:
        - containerPort: 8000
          hostPort: 80
          name: http
        - containerPort: 8443
          hostPort: 443
          name: https
        - containerPort: 8080
          name: ping
        readinessProbe:
          httpGet:
            path: /ping
            port: ping
          periodSeconds: 5
          timeoutSeconds: 3
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        volumeMounts:
        - mountPath: /tmp
          name: tmp
      nodeSelector:
        role: ingress-controller
      securityContext:
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: par-edge-controller
      volumes:
      - emptyDir: {}
        name: tmp
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  labels:
    app.kubernetes.io/component: keepalived
    app.kubernetes.io/instance: par-edge
    app.kubernetes.io/managed-by: awx-krm
    app.kubernetes.io/name: edge-ingress
  name: par-edge-keepalived
  namespace: edge
spec:
  minReadySeconds: 5
  selector:
    matchLabels:
      app.kubernetes.io/component: keepalived
      app.kubernetes.io/instance: par-edge
      app.kubernetes.io/name: edge-ingress
  template:
    metadata:
      annotations:
        awx-krm.dev/checksum: b0275a1e7e8d8b31ef4c10cc8afe341f
      labels:
        app.kubernetes.io/component: keepalived
        app.kubernetes.io/instance: par-edge
        app.kubernetes.io/managed-by: awx-krm
        app.kubernetes.io/name: edge-ingress
    spec:
      automountServiceAccountToken: false
      containers:
      - args:
        - 10.0.0.11
        - 10.0.0.12
        command:
        - /bin/bash
        - /opt/awx-krm/run-keepalived.sh
        env:
        - name: NODE_IP
          valueFrom:
            fieldRef:
              fieldPath: status.hostIP
        image: docker.io/osixia/keepalived:2.3.4
        name: keepalived
        resources:
          requests:
            cpu: 20m
            memory: 32Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            add:
            - NET_ADMIN
            - NET_RAW
            - SETGID
            drop:
            - ALL
          readOnlyRootFilesystem: true
          runAsGroup: 0
          runAsNonRoot: false
          runAsUser: 0
        volumeMounts:
        - mountPath: /opt/awx-krm
          name: config
          readOnly: true
        - mountPath: /run/edge
          name: state
      - args:
        - python3
        - /opt/awx-krm/scaleway.py
        command:
        - /bin/sh
        - /opt/awx-krm/run-hook.sh
        env:
        - name: FLOATING_IP
          value: 192.0.2.10
        - name: NODE_NAME
          valueFrom:
            fieldRef:
              fieldPath: spec.nodeName
        - name: NODE_IP
          valueFrom:
            fieldRef:
              fieldPath: status.hostIP
        - name: INTERVAL_SECONDS
          value: "30"
        - name: HOME
          value: /tmp
        image: docker.io/library/python:3.12-slim
        name: hook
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
        volumeMounts:
        - mountPath: /opt/awx-krm
          name: config
          readOnly: true
        - mountPath: /run/edge
          name: state
          readOnly: true
        - mountPath: /tmp
          name: tmp
        - mountPath: /run/scaleway
          name: token
          readOnly: true
      hostNetwork: true
      nodeSelector:
        role: ingress-controller
      securityContext:
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      volumes:
      - configMap:
          name: par-edge-keepalived
        name: config
      - emptyDir: {}
        name: state
      - emptyDir: {}
        name: tmp
      - name: token
        secret:
          items:
          - key: token
            path: token
          secretName: par-scaleway-879htmcftm
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata:
  annotations:
    ingressclass.kubernetes.io/is-default-class: "true"
  labels:
    app.kubernetes.io/component: controller
    app.kubernetes.io/instance: par-edge
    app.kubernetes.io/managed-by: awx-krm
    app.kubernetes.io/name: edge-ingress
  name: public
spec:
  controller: k8s.io/ingress-nginx
