"""Serves the double's API on the test's database, and lets a test watch and disturb a script's requests."""

import base64
import json
import socket
import threading
import traceback
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote, urlsplit

from awx.api import routes, writes
from awx.api.store import Store
from awx.main.utils.encryption import decrypt_value, get_encryption_key
from django.contrib.auth.hashers import make_password

PASSWORD = "the-password"
ADMIN = "Basic " + base64.b64encode(f"admin:{PASSWORD}".encode()).decode()
INSTALLATION = """
    INSERT INTO main_instancegroup (name, is_container_group, pod_spec_override, max_concurrent_jobs, max_forks)
    VALUES ('controlplane', false, '', 0, 0), ('default', true, '', 0, 0)
"""
ADD_ADMIN = """
    INSERT INTO auth_user
        (username, password, is_superuser, is_active, is_staff, first_name, last_name, email, date_joined)
    VALUES ('admin', %s, true, true, true, '', '', '', now())
"""
END_SESSIONS = """
    SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid()
"""


class Killed(BaseException):
    pass


class Handler(BaseHTTPRequestHandler):
    def respond(self):
        address, body = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = routes.Request(self.command, address.path, address.query, body, self.headers.get("Authorization", ""))
        status, content = self.server.api.serve(request)
        if status:
            text = b"" if content is None else json.dumps(content).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(text)))
            if status == 302:
                self.send_header("Location", "/migrations_notran/")
            self.end_headers()
            self.wfile.write(text)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = respond

    def log_message(self, *_):
        pass


class API:
    def __init__(self, db, monkeypatch):
        self.db, self.repositories, self.task_pod = db, {}, True
        self.faults, self.outages, self.actions = [], [], {}
        self.turn, self.connection = threading.RLock(), None
        self.start_run()
        db.sql(INSTALLATION)
        db.sql(ADD_ADMIN, make_password(PASSWORD))
        self.get("me/")

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.api, self.url = self, f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=[0.01]).start()
        resolve = socket.getaddrinfo

        def find_service(host, port, *more, **options):
            if str(host).partition(".")[0] == "demo-service":
                if self.killed:
                    raise Killed
                host, port = self.server.server_address
            return resolve(host, port, *more, **options)

        monkeypatch.setattr(socket, "getaddrinfo", find_service)

    def stop(self):
        self.server.shutdown()
        self.server.server_close()
        self.connection.close()
        assert not self.faults, "\n".join(self.faults)

    def start_run(self):
        self.requests, self.writes, self.killed, self.answering = [], [], False, True

    def store(self):
        try:
            self.connection.execute("SELECT")
        except Exception:  # There is none yet, or a test has ended it.
            self.connection = self.db.connect()
        return Store(self.connection, self.repositories, self.task_pod)

    def answer(self, request):
        try:
            with self.turn:
                status, content = routes.answer(self.store(), request)
        except Exception:
            status, content = 501, {"detail": f"{request.method} {request.path}: {traceback.format_exc()}"}
        if status == 501:
            self.faults.append(content["detail"])
        return status, content

    def serve(self, request):
        """Answers a script. The status 0 drops the connection."""
        path = request.path.partition("/api/v2/")[2]
        with self.turn:
            if self.killed:
                return 0, None
            self.requests.append(f"{request.method} {path}?{request.query}".rstrip("?"))
            if self.outages:
                return self.outages.pop(0), None
            self.answering, answer = True, self.answer(request)
            if request.method not in ("GET", "OPTIONS"):
                self.writes.append(f"{request.method} {path}")
                self.actions.pop(len(self.writes), lambda: None)()
            return answer if self.answering else (0, None)

    def busy(self, times, status=503):
        self.outages += [status] * times

    def at_write(self, number, action):
        """Calls the action when that write of a run is committed, and not yet answered."""
        self.actions[number] = action

    def lose_answer(self):
        self.answering = False

    def kill(self):
        """Leaves the script no way to clean up."""
        self.killed, self.answering = True, False
        self.db.sql(END_SESSIONS)

    def run_job(self, kind, pk):
        """Starts a job that uses the object, and returns the function that ends it."""
        with self.turn:
            credentials = [pk] if kind == "credentials" else []
            job = self.store().add(
                "unified_jobs", name="job", status="running", credentials=credentials, _uses=[kind, pk]
            )
        return lambda: self.store().remove(job)

    def install(self, *hostnames):
        """Makes nodes join the mesh, as their bundles do."""
        for hostname in hostnames:
            (node,) = self.store().rows("instances", hostname=hostname)
            joined = {"node_state": "ready", "last_seen": "2030-01-01T00:00:00Z", "_installed_peers": node["peers"]}
            self.store().save(node | joined)

    def mark_imported(self, source, kind, pk):
        """Makes a host or a group one that the inventory source has brought."""
        store = self.store()
        store.link(store.get("inventory_sources", source), kind, store.get(kind, pk))

    def by_hand(self, method, path, fields):
        path, _, query = path.partition("?")
        status, content = self.answer(routes.Request(method, "/api/v2/" + path, query, json.dumps(fields), ADMIN))
        assert status < 300, content
        if self.task_pod:
            with self.turn, self.connection.transaction():
                writes.work_in_background(Store(self.connection, self.repositories))
        return content

    def get(self, path):
        return self.by_hand("GET", path, {})

    def post(self, path, /, **fields):
        return self.by_hand("POST", path, fields)

    def patch(self, path, /, **fields):
        return self.by_hand("PATCH", path, fields)

    def delete(self, path):
        return self.by_hand("DELETE", path, {})

    def one(self, kind, name):
        (row,) = self.get(f"{kind}/?{name_field(kind)}={quote(name)}")["results"]
        return row

    def names(self, path):
        """Those of a link are in the order of attachment, and others in that of creation."""
        rows = self.get(path + ("/?page_size=200" if "/" in path else "/?page_size=200&order_by=id"))["results"]
        return [row[name_field(row["url"].split("/")[3])] for row in rows]

    def secret(self, kind, pk, name):
        """Decrypts an input of a credential, or a password of a notification."""
        with self.turn:
            row = self.store().get(kind, pk)
        field = "inputs" if kind == "credentials" else "notification_configuration"
        return decrypt_value(get_encryption_key(name if kind == "credentials" else field, pk), row[field][name])


def name_field(kind):
    return {"users": "username", "instances": "hostname", "workflow_job_template_nodes": "identifier"}.get(kind, "name")
