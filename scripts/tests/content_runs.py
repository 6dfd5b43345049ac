"""Steps that the tests of AWXContent's Job take."""

from cluster import awx

OPS = {"name": "Ops"}
INVENTORY = {"name": "lab", "organization": "Ops"}
CREDENTIAL = {"name": "login", "organization": "Ops", "credential_type": "Machine"}
PROJECT = {"name": "site", "organization": "Ops", "scm_type": "git", "scm_url": "https://git.example.org/site"}
TEMPLATE = {"name": "deploy", "project": "site", "playbook": "site.yml", "inventory": "lab", "credentials": ["login"]}
SITE = {"inventories": [INVENTORY], "credentials": [CREDENTIAL], "projects": [PROJECT], "templates": [TEMPLATE]}


def content(name="platform", prune=False, schedule=None, organizations=(OPS,), **lists):
    spec = {"controller_" + key: list(value) for key, value in (lists | {"organizations": organizations}).items()}
    spec |= {"deployment_name": "demo", "prune": prune} | ({"schedule": schedule} if schedule else {})
    return {"apiVersion": "awx-krm.dev/v1alpha1", "kind": "AWXContent", "metadata": {"name": name}, "spec": spec}


def run_job(cluster, name="platform"):
    """With the hyphen, since the CronJob has the name without the hash."""
    return cluster.run(name + "-content-")


def commit(cluster, **fields):
    return run_job(cluster.apply(awx(), content(**fields)))
