apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/instance: fleet
    app.kubernetes.io/managed-by: awx-krm
    app.kubernetes.io/name: cluster-federation
  name: fleet-enrol
  namespace: security
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/instance: fleet
    app.kubernetes.io/managed-by: awx-krm
    app.kubernetes.io/name: cluster-federation
  name: fleet-enrol
  namespace: security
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
  namespace: security
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: fleet-enrol
subjects:
- kind: ServiceAccount
  name: fleet-enrol
  namespace: security
---
apiVersion: v1
data:
  __main__.py: |
    """Runs a module of awx_krm: `python /opt/awx-krm MODULE [STAGE]`."""

    import importlib
    import sys

    module, *arguments = sys.argv[1:]
    del sys.argv[1:]  # AWX looks there for words such as "migrate"
    importlib.import_module("awx_krm." + module).main(*arguments)
  central.json: |
    {
      "ca": "-----BEGIN CERTIFICATE-----\nMIIBezCCASGgAwIBAgIUPMojwnUE8JSkefR0AREVKAMK2+IwCgYIKoZIzj0EAwIw\nEjEQMA4GA1UEAwwHZXhhbXBsZTAgFw0yNjEyMjUyMTE0NTRaGA8yMTI2MTIwMTIx\nMTQ1NFowEjEQMA4GA1UEAwwHZXhhbXBsZTBZMBMGByqGSM49AgEGCCqGSM49AwEH\nA0IABHtuR698RGnz6bjAhREimpH6x8XiBUoIy2jGQ/SDGeDzND0pi3f8zpREuhEK\nubsC+UPhfpWn5RD7mHDlAO0o0LKjUzBRMB0GA1UdDgQWBBRdklCufmTai65uNH7a\nkeoztrzG4DAfBgNVHSMEGDAWgBRdklCufmTai65uNH7akeoztrzG4DAPBgNVHRMB\nAf8EBTADAQH/MAoGCCqGSM49BAMCA0gAMEUCIQDkFloiqKPNQtVhUwOl4yglmpnE\nS+8r0brjnHzRNuIrEwIgPLlFRVDlG1vobYfLETEaf/d/88lpxNjQA0w9LHjwrlc=\n-----END CERTIFICATE-----\n",
      "cluster": "lab",
      "request_timeout": 30,
      "server_name": "",
      "timeout": 900,
      "url": "https://central.example.test:443"
    }
  central.py: |
    """What both Jobs share: verified requests, and trying until the time is up."""

    import json
    import signal
    import ssl
    import sys
    import time
    from collections.abc import Callable
    from http import HTTPStatus
    from http.client import HTTPException
    from pathlib import Path
    from typing import Any, NoReturn, TypedDict
    from urllib.error import HTTPError, URLError
    from urllib.request import HTTPSHandler, OpenerDirector, Request, build_opener

    CONFIG, TOKEN = Path("/opt/awx-krm/central.json"), Path("/run/central/token")
    FINAL_FAILURE = 3  # the Job starts no other pod after this exit code


    class Config(TypedDict):
        url: str
        ca: str
        server_name: str
        cluster: str
        timeout: int
        request_timeout: int


    def config() -> Config:
        return json.loads(CONFIG.read_bytes())


    class NotYet(Exception):
        """Trying again may help."""


    class NoAnswer(NotYet):
        """The server is down, busy or slow."""


    class Refused(Exception):
        def __init__(self, status: int, message: str) -> None:
            super().__init__(message)
            self.status = status


    class CentralTLS(ssl.SSLContext):
        """Checks the certificate against central_server_name, if that is set."""

        def wrap_socket(self, *args: Any, **options: Any) -> ssl.SSLSocket:
            options["server_hostname"] = config()["server_name"] or options["server_hostname"]
            return super().wrap_socket(*args, **options)


    def fail(message: str) -> NoReturn:
        print(message, file=sys.stderr)
        sys.exit(FINAL_FAILURE)


    def time_out(*_: object) -> NoReturn:
        raise TimeoutError(f"no reply within {config()['request_timeout']} s")


    def send(opener: OpenerDirector, token: Path, method: str, url: str, body: object = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        request = Request(url, data, {"Content-Type": "application/json"}, method=method)
        request.add_unredirected_header("Authorization", "Bearer " + "".join(token.read_text().split()))
        # A socket's timeout would let a reply trickle in for ever.
        signal.signal(signal.SIGALRM, time_out)
        signal.alarm(config()["request_timeout"])
        try:
            try:
                with opener.open(request) as response:
                    return json.load(response)
            except HTTPError as error:
                message = f"{method} {url} gave {error.code}: {error.read(500).decode(errors='replace').strip()}"
                if error.code >= HTTPStatus.INTERNAL_SERVER_ERROR or error.code == HTTPStatus.TOO_MANY_REQUESTS:
                    raise NoAnswer(message) from error
                raise Refused(error.code, message) from error
        except (OSError, HTTPException, json.JSONDecodeError) as error:
            if isinstance(error, URLError) and isinstance(error.reason, ssl.SSLCertVerificationError):
                fail(f"cannot trust {url}: {error.reason.verify_message}; check central_ca and central_server_name")
            raise NoAnswer(f"{method} {url} failed: {error}") from error
        finally:
            signal.alarm(0)


    def call(method: str, path: str, body: object = None) -> Any:
        tls = CentralTLS(ssl.PROTOCOL_TLS_CLIENT)
        if config()["ca"]:
            # Python takes only ASCII, and bundles have other letters in their comments.
            tls.load_verify_locations(cadata=config()["ca"].encode("ascii", "ignore").decode())
        else:
            tls.load_default_certs()
        try:
            return send(build_opener(HTTPSHandler(context=tls)), TOKEN, method, config()["url"] + path, body)
        except Refused as error:
            if error.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
                fail(f"{error}\nCentral refused the token in token_secret; enrolment needs a live one with the Admin role")
            raise


    def find_cluster() -> dict[str, Any] | None:
        # The reply has no pages, and a query would match by prefix.
        clusters = call("GET", "/v1/clusters").get("clusters") or []
        return next((cluster for cluster in clusters if cluster["name"] == config()["cluster"]), None)


    def keep_trying(attempt: Callable[[], str]) -> None:
        signal.signal(signal.SIGTERM, lambda *_: sys.exit("stopped"))  # PID 1 has no default handler
        deadline = time.monotonic() + config()["timeout"]
        pause, last_answer = 1.0, ""
        while True:
            try:
                print(attempt())
                return
            except Refused as error:
                fail(str(error))
            except NoAnswer as error:
                print(f"waiting: {error}")
                reason = f"{error}\n{last_answer}".strip()
            except NotYet as error:
                print(f"waiting: {error}")
                reason = last_answer = str(error)
            left = deadline - time.monotonic()
            if left <= 0:
                fail(f"gave up after {config()['timeout']} s: {reason}")
            time.sleep(min(pause, left))
            pause = min(pause * 1.5, 15)
  enrol.py: |
    """Obtains a cluster registration secret (CRS) and stores it, unless the cluster has no need of one."""

    import hashlib
    import json
    import os
    import re
    import ssl
    from base64 import b64decode, b64encode
    from datetime import UTC, datetime
    from http import HTTPStatus
    from pathlib import Path
    from typing import Any
    from urllib.request import HTTPSHandler, ProxyHandler, build_opener

    from .central import NotYet, Refused, call, config, fail, find_cluster, keep_trying, send

    ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")
    SECRET = "cluster-registration-secret"
    ID_ANNOTATION = "crs.platform.stackrox.io/id"
    CRS_API = "/v1/cluster-init/crs"


    def crs_name() -> str:
        """Central allows few characters here. The hash keeps clusters apart whose names differ only in others."""
        cluster = config()["cluster"]
        return f"awx-krm-{re.sub(r'[^A-Za-z0-9._-]', '-', cluster)}-{hashlib.sha256(cluster.encode()).hexdigest()[:8]}"


    def secrets_api(method: str, path: str = "", body: object = None, *, tolerate: HTTPStatus) -> Any:
        """Returns None for the tolerated status."""
        host, port = os.environ["KUBERNETES_SERVICE_HOST"], os.environ["KUBERNETES_SERVICE_PORT"]
        server = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        url = f"https://{server}/api/v1/namespaces/{(ACCOUNT / 'namespace').read_text()}/secrets{path}"
        opener = build_opener(ProxyHandler({}), HTTPSHandler(context=ssl.create_default_context(cafile=ACCOUNT / "ca.crt")))
        try:
            return send(opener, ACCOUNT / "token", method, url, body)
        except Refused as error:
            if error.status == tolerate:
                return None
            raise NotYet(str(error)) from error  # the RoleBinding may be applied after the Job


    def issued() -> list[dict[str, Any]]:
        return call("GET", CRS_API).get("items") or []


    def revoke(ids: list[str]) -> None:
        # Failures come inside a successful reply.
        if errors := call("PATCH", CRS_API + "/revoke", {"ids": ids}).get("crsRevocationErrors"):
            raise NotYet(f"Central could not revoke {crs_name()}: {errors[0]['error']}")


    def issue() -> dict[str, Any]:
        try:
            return call("POST", CRS_API, {"name": crs_name()})
        except Refused as error:
            if error.status != HTTPStatus.CONFLICT:
                raise
        # Central shows a CRS only once, so one that an earlier try did not store is of no use.
        lost = [crs["id"] for crs in issued() if crs["name"] == crs_name()]
        if not lost:
            raise NotYet(f"the name {crs_name()} is taken, but not by a registration secret; revoke that init bundle")
        if secrets_api("GET", "/" + SECRET, tolerate=HTTPStatus.NOT_FOUND):
            raise NotYet(f"another pod has stored {SECRET}")
        revoke(lost)
        raise NotYet(f"revoked {crs_name()}, which an earlier try left")


    def as_secret(reply: dict[str, Any]) -> dict[str, Any]:
        # The reply holds a Secret as YAML, which the standard library cannot read. It has one key.
        match = re.search(r"^\s+crs: (\S+)$", b64decode(reply["crs"]).decode(), re.MULTILINE)
        if not match:
            fail("Central's reply holds no registration secret")
        authority = json.loads(b64decode(b64decode(match[1])))["CAs"][0]
        return {
            "metadata": {"name": SECRET, "annotations": {ID_ANNOTATION: reply["meta"]["id"]}},
            # Flux passes ca.pem to the chart.
            "data": {"crs": match[1], "ca.pem": b64encode(authority.encode()).decode()},
        }


    def check_usable(secret: dict[str, Any]) -> None:
        crs_id = secret["metadata"].get("annotations", {}).get(ID_ANNOTATION)
        if crs_id is None:
            return
        expiry = next((crs["expiresAt"] for crs in issued() if crs["id"] == crs_id), None)
        if expiry is None or datetime.fromisoformat(expiry) < datetime.now(UTC):
            fail(f"{SECRET} expired or was revoked before the sensor reported; delete that Secret, and then this Job")


    def enrol() -> str:
        cluster = find_cluster() or {}
        # The status is null until a sensor has connected.
        if version := (cluster.get("status") or {}).get("sensorVersion"):
            return f"the sensor {version} of {cluster['name']} has already reported; nothing to do"
        if secret := secrets_api("GET", "/" + SECRET, tolerate=HTTPStatus.NOT_FOUND):
            check_usable(secret)
            return f"{SECRET} is already stored; nothing to do"
        reply = issue()
        if not secrets_api("POST", body=as_secret(reply), tolerate=HTTPStatus.CONFLICT):
            revoke([reply["meta"]["id"]])
            raise NotYet(f"another pod has stored {SECRET}")
        return f"stored {SECRET}, which is valid until {reply['meta']['expiresAt']}"


    def main() -> None:
        keep_trying(enrol)
  health.py: |
    """Waits until Central reports the cluster's services as healthy."""

    from .central import NotYet, config, find_cluster, keep_trying

    SERVICES = {
        "sensor": "sensorHealthStatus",
        "admission control": "admissionControlHealthStatus",
        "collector": "collectorHealthStatus",
    }


    def check() -> str:
        name, cluster = config()["cluster"], find_cluster()
        if cluster is None:
            raise NotYet(f"Central knows no cluster {name}; see whether the sensor's pod runs")
        health = cluster.get("healthStatus") or {}
        states = {service: health.get(key) or "UNINITIALIZED" for service, key in SERVICES.items()}
        report = f"Central reports {name}: " + ", ".join(f"{service} {state}" for service, state in states.items())
        if set(states.values()) != {"HEALTHY"}:
            raise NotYet(f"{report}; last contact {health.get('lastContact') or 'never'}")
        return report


    def main() -> None:
        keep_trying(check)
kind: ConfigMap
metadata:
  labels:
    app.kubernetes.io/instance: fleet
    app.kubernetes.io/managed-by: awx-krm
    app.kubernetes.io/name: cluster-federation
  name: fleet-scripts
  namespace: security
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
  name: fleet-enrol-a93b9cecc4
  namespace: security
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
        awx-krm.dev/checksum: c5806009e487296c1263ce207651c919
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
          secretName: central-token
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
  name: fleet-health-b88862f90c
  namespace: security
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
        awx-krm.dev/checksum: d42ca4ebe37f5331e1c4eff66b55f75c
        awx-krm.dev/services: 5fa1a18d6b58a7a4caead4d5eae3ec66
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
          secretName: central-token
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  labels:
    app.kubernetes.io/instance: fleet
    app.kubernetes.io/managed-by: awx-krm
    app.kubernetes.io/name: cluster-federation
  name: stackrox-secured-cluster-services
  namespace: security
spec:
  chart:
    spec:
      chart: stackrox-secured-cluster-services
      sourceRef:
        kind: HelmRepository
        name: fleet
      version: 400.11.1
  install:
    disableWait: true
  interval: 10m
  releaseName: stackrox-secured-cluster-services
  upgrade:
    disableWait: true
  values:
    additionalCAs:
      central.crt: |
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
    admissionControl:
      replicas: 1
    allowNonstandardNamespace: true
    centralEndpoint: central.example.test:443
    clusterName: lab
    collector:
      resources:
        requests:
          cpu: 50m
          memory: 200Mi
    createSecrets: false
    crs:
      enabled: true
    sensor:
      resources:
        requests:
          cpu: 500m
          memory: 500Mi
  valuesFrom:
  - kind: Secret
    name: cluster-registration-secret
    targetPath: ca.cert
    valuesKey: ca.pem
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata:
  labels:
    app.kubernetes.io/instance: fleet
    app.kubernetes.io/managed-by: awx-krm
    app.kubernetes.io/name: cluster-federation
  name: fleet
  namespace: security
spec:
  interval: 1h
  url: https://raw.githubusercontent.com/stackrox/helm-charts/main/opensource/
