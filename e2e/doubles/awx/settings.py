"""Defaults, then /etc/tower/settings.py and conf.d/*.py, all in one scope."""

import os
import socket
from pathlib import Path
from typing import Any

import ldap  # noqa: F401 - the files in conf.d use it without importing it

INSTALLED_APPS = ["django.contrib.auth", "django.contrib.contenttypes", "awx.conf", "awx.main"]
ROOT_URLCONF = "awx.urls"
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
# The default comes second, since it costs too much CPU.
PASSWORD_HASHERS = [f"django.contrib.auth.hashers.{name}PasswordHasher" for name in ("MD5", "PBKDF2")]
TIME_ZONE = "UTC"
USE_TZ = True
USE_I18N = False
CLUSTER_HOST_ID = socket.gethostname()
DEFAULT_EXECUTION_QUEUE_POD_SPEC_OVERRIDE = ""
DEFAULT_EXECUTION_QUEUE_MAX_CONCURRENT_JOBS = 0
DEFAULT_EXECUTION_QUEUE_MAX_FORKS = 0
DATABASES: dict[str, Any] = {}
LOGGING: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"console": {"class": "logging.StreamHandler"}},
    "loggers": {name: {"handlers": ["console"], "level": "WARNING"} for name in ("awx", "django")},
}

# AWX does not sort conf.d, so neither does its double.
for _file in [Path("/etc/tower/settings.py"), *Path("/etc/tower/conf.d").glob("*.py")]:
    exec(compile(_file.read_bytes(), _file, "exec"), globals())

DATABASES["default"].setdefault("OPTIONS", {})["application_name"] = f"awx-{os.getpid()}-{CLUSTER_HOST_ID}"[:63]
