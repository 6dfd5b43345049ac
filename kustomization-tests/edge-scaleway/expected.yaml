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
  check-controller.sh: |
    #!/bin/bash
    # keepalived runs this every second, so the file's age tells the hook that keepalived lives.
    : >/run/edge/heartbeat
    exec 2>/dev/null 3<>"/dev/tcp/$NODE_IP/80"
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
  record-state.sh: |
    #!/bin/bash
    # Keeps the file "master" while this node is the master. Its content changes whenever the hook must run at once.
    # The FIFO gives events in order, which notify scripts do not.
    umask 022 # the hook is another user
    term=0
    while read -r _ _ event _; do
      case $event in
        # The second is a split network healing: the other master may have taken the cloud's address.
        MASTER | MASTER_RX_LOWER_PRI) echo $((++term)) >/run/edge/master ;;
        BACKUP | FAULT | STOP | DELETED) rm -f /run/edge/master ;;
      esac
    done <"$1"
  run-hook.sh: |
    # Runs its arguments while this node is the master: until they succeed, and then at intervals.
    trap 'exit 0' TERM

    # A keepalived that was killed could not say that it is no longer the master.
    keepalived_lives() {
      beat=$(stat -c %Y /run/edge/heartbeat 2>/dev/null) && [ $(($(date +%s) - beat)) -le 3 ]
    }

    last_term='' due=0 pause=1
    while sleep 1; do
      if ! { read -r term </run/edge/master; } 2>/dev/null || ! keepalived_lives; then
        last_term=''
        continue
      fi
      if [ "$term" != "$last_term" ]; then
        echo "$NODE_NAME is the master of $FLOATING_IP"
        last_term=$term due=0 pause=1
      fi
      [ "$(date +%s)" -ge "$due" ] || continue
      if timeout -s KILL 60 "$@"; then
        due=$(($(date +%s) + INTERVAL_SECONDS)) pause=1
      else
        echo "the hook failed with status $?; trying again in $pause s"
        due=$(($(date +%s) + pause)) pause=$((pause < 8 ? pause * 2 : 8))
      fi
    done
  run-keepalived.sh: |
    #!/bin/bash
    # The arguments are the peers. The configuration treats the one that is this node apart.
    set -eu
    self=unlisted
    for peer; do
      if [[ $(ip addr show) == *" $peer/"* ]]; then self=$peer; fi
    done
    if (($#)) && [[ $self == unlisted ]]; then
      echo "this node has none of the addresses in floating_ip.peers, so it would become a second master; add its address" >&2
      exit 1
    fi

    # The folder outlives the container, and an old PID file would name a process of the new one.
    rm -f /run/edge/*
    exec keepalived --dont-fork --log-console --no-syslog --vrrp \
      --use-file /opt/awx-krm/keepalived.conf --config-id "$self" \
      --pid /run/edge/keepalived.pid --vrrp_pid /run/edge/vrrp.pid
  scaleway.json: |
    {
      "server_ids": {},
      "zone_url": "https://scaleway.example.test/instance/v1/zones/fr-par-1"
    }
  scaleway.py: |
    """Attaches the flexible IP to this node's Instance, unless it is there already.

    It is run as a file, also by the pods of earlier releases, so it imports no other module of ours.
    """

    import json
    import os
    import sys
    from pathlib import Path
    from typing import Any
    from urllib.error import HTTPError
    from urllib.parse import urlencode
    from urllib.request import Request, urlopen

    CONFIG, TOKEN = Path("/opt/awx-krm/scaleway.json"), Path("/run/scaleway/token")


    def config() -> dict[str, Any]:
        return json.loads(CONFIG.read_bytes())


    def call(method: str, path: str, body: dict[str, str] | None = None) -> Any:
        data = json.dumps(body).encode() if body else None
        request = Request(config()["zone_url"] + path, data, {"Content-Type": "application/json"}, method=method)
        request.add_unredirected_header("X-Auth-Token", TOKEN.read_text().strip())
        try:
            with urlopen(request, timeout=10) as response:
                return json.load(response)
        except HTTPError as error:
            sys.exit(f"Scaleway answered {method} {path} with {error.code}: {error.read(500).decode(errors='replace')}")
        except OSError as error:
            sys.exit(f"Scaleway did not answer {method} {path}: {error}")


    def server_id(node: str) -> str:
        if given := config()["server_ids"].get(node):
            return given
        # The filter also matches longer names.
        servers = call("GET", "/servers?" + urlencode({"name": node, "per_page": 100}))["servers"]
        ids = [server["id"] for server in servers if server["name"] == node]
        if len(ids) != 1:
            sys.exit(f"{len(ids)} Instances are named {node}; give this node's ID in floating_ip.hook.scaleway.server_ids")
        return ids[0]


    def holder(address: str) -> str | None:
        server = call("GET", f"/ips/{address}")["ip"]["server"]
        return server["id"] if server else None


    def main() -> None:
        address, server = os.environ["FLOATING_IP"], server_id(os.environ["NODE_NAME"])
        if holder(address) == server:
            return
        call("PATCH", f"/ips/{address}", {"server": server})
        if holder(address) != server:
            sys.exit(f"{address} is not attached to {server} yet")
        print(f"attached {address} to {server}")


    if __name__ == "__main__":
        main()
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
        awx-krm.dev/checksum: 1665c077d87a2e269ecd1f847d9a822a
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
