"""Real PostgreSQL servers, which listen only on a socket in a temporary folder."""

import os
import subprocess
from pathlib import Path

import psycopg

# PostgreSQL refuses to run as root. In a user namespace it sees another id, and still owns our files.
AS_USER = [] if os.geteuid() else ["unshare", "--user", "--map-user=65534", "--map-group=65534"]


def tools(major):
    return Path(os.environ.get(f"POSTGRESQL_{major}", f"/usr/lib/postgresql/{major}"), "bin")


class Server:
    def __init__(self, major, folder):
        self.major, self.host = major, str(folder)
        self.data = folder / "data"
        self.call("initdb", "--no-sync", "--auth=trust", "--username=postgres", "--encoding=UTF8", "--no-locale")
        self.call("pg_ctl", "start", f"--log={folder}/log", f"--options=-h '' -k {folder} -c fsync=off")
        self.admin("CREATE USER awx")

    def call(self, program, *arguments):
        command = [*AS_USER, tools(self.major) / program, *arguments, f"--pgdata={self.data}"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

    def stop(self):
        self.call("pg_ctl", "stop", "--mode=immediate")

    def admin(self, statement):
        Database(self, "postgres").sql(statement, user="postgres")

    def create(self, name="awx", template="template0"):
        """Makes a database anew, and ends the sessions of the one before."""
        self.admin(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")
        self.admin(f"CREATE DATABASE {name} OWNER awx TEMPLATE {template}")
        return Database(self, name)


class Database:
    def __init__(self, server, name):
        self.server, self.name = server, name

    def connect(self, user="awx", **options):
        return psycopg.connect(host=self.server.host, dbname=self.name, user=user, autocommit=True, **options)

    def sql(self, statement, *parameters, user="awx"):
        """Returns the first column."""
        with self.connect(user) as connection:
            cursor = connection.execute(statement, parameters or None)
            return [row[0] for row in cursor] if cursor.description else []

    def secret(self):
        return {"host": self.server.host, "database": self.name, "username": "awx", "password": "unchecked"}

    def write(self, name):
        self.sql("INSERT INTO main_organization (name) VALUES (%s)", name)

    def written(self):
        return self.sql("SELECT name FROM main_organization ORDER BY id")

    def is_empty(self):
        return not self.sql("SELECT 1 FROM pg_tables WHERE schemaname = 'public'")

    def become_another(self):
        self.sql("UPDATE django_migrations SET applied = applied + '1 day'")

    def record(self, *steps):
        self.sql("CREATE SCHEMA IF NOT EXISTS awx_krm")
        self.sql("CREATE TABLE IF NOT EXISTS awx_krm.completed_steps (name text PRIMARY KEY, completed timestamptz)")
        self.sql("INSERT INTO awx_krm.completed_steps SELECT unnest(%s::text[]), now()", list(steps))

    def steps(self):
        return self.sql("SELECT name FROM awx_krm.completed_steps ORDER BY 1")
