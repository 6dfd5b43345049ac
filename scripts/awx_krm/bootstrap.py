"""Sets up the admin, the execution environments, the demo data, the hop nodes and the container groups."""

from typing import TYPE_CHECKING

from awx.main.models import InstanceGroup, UnifiedJob
from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import transaction

from . import admin, evidence, hop_nodes
from .marks import DEFAULT_GROUP, MONITORING_MARK, group_mark, is_marked

if TYPE_CHECKING:
    from .config import BootstrapConfig

UNFINISHED = ("new", "pending", "waiting", "running")
# The models that record one run, and the way from each to that run's status.
RUN_RECORDS = {"joblaunchconfig": "job__status", "workflowjob": "status", "workflowjobnode": "workflow_job__status"}
MAX_USERS_NAMED = 10


def secret(path: str) -> str:
    """A line end that `echo` added is no part of a password that people type."""
    return (evidence.MOUNTS / path).read_text().rstrip("\n")


def register_execution_environments() -> None:
    login: dict[str, str | bool] = {}
    if (evidence.MOUNTS / "registry").exists():
        login = {f"registry_{key}": secret(f"registry/{key}") for key in ("url", "username", "password")}
        verify = evidence.mounted("registry/ssl_verify").lower()
        login["verify_ssl"] = verify not in ("false", "f", "no", "n", "off", "0")
    call_command("register_default_execution_environments", **login)


def set_up_monitoring() -> None:
    if (evidence.MOUNTS / "monitoring").exists():
        from . import monitoring  # only there with that field

        monitoring.set_up(secret("monitoring/token"))
    elif User.objects.filter(password=MONITORING_MARK).delete()[0]:
        print("Removed Prometheus's login.")


def run(db: evidence.Database) -> list[str]:
    """Returns the names of the input's hop nodes."""
    config: BootstrapConfig = evidence.read_config("bootstrap.json")
    wanted = {node["name"]: (node["external"], node.get("port", 443)) for node in config["hop_nodes"]}
    with transaction.atomic():
        admin.set_up(config, secret("admin/password"), db)  # first: without an admin the demo data is left half made
        set_up_monitoring()
        register_execution_environments()
        if config["create_preload_data"]:
            call_command("create_preload_data")
        hop_nodes.set_up(wanted, db)
    return list(wanted)


def users_of(group: InstanceGroup) -> list[str]:
    """Names some of what would send jobs to the group. AWX would drop it from their lists without a word."""
    # A job takes its list of groups when it is launched.
    found = [UnifiedJob.objects.filter(status__in=UNFINISHED, preferred_instance_groups_cache__contains=[group.pk])]
    for relation in group._meta.related_objects:
        if relation.field.name == "instance_groups":  # templates, inventories, schedules and all else that has a list
            model = relation.related_model
            rows = model._default_manager.filter(instance_groups=group)
            if status := RUN_RECORDS.get(model._meta.model_name):
                rows = rows.filter(**{status + "__in": UNFINISHED})
            found.append(rows)
    users = [row for rows in found for row in rows.order_by("pk")[:MAX_USERS_NAMED]]
    return [f'{row._meta.verbose_name} "{getattr(row, "name", row.pk)}"' for row in users[:MAX_USERS_NAMED]]


def remove_group(name: str) -> str | None:
    """Returns what kept it from removing the group, if anything."""
    group = InstanceGroup.objects.filter(name=name).first()
    if group and name == DEFAULT_GROUP:
        # Whatever its mark, which a new task pod may have overwritten. That never lifts a limit or clears a spec.
        group.pod_spec_override = settings.DEFAULT_EXECUTION_QUEUE_POD_SPEC_OVERRIDE
        group.max_concurrent_jobs = settings.DEFAULT_EXECUTION_QUEUE_MAX_CONCURRENT_JOBS
        group.max_forks = settings.DEFAULT_EXECUTION_QUEUE_MAX_FORKS
        group.save()
        print("Gave the container group default back to AWX's settings")
    elif group and is_marked(group):
        if group.jobs_running:
            return f"The container group {name} has left the input, but still runs jobs. Let them end, or cancel them."
        if users := users_of(group):
            return (
                f"The container group {name} has left the input, but is still used by {', '.join(users)}. "
                "It is kept, since their jobs would run elsewhere. Take it off them in AWX, or list it again."
            )
        group.delete()
        print("Removed the container group", name)
    return None


def set_up_container_groups(db: evidence.Database) -> tuple[list[str], list[str]]:
    """Returns the names of the groups that a later run may have to remove, and what could not be done."""
    config: BootstrapConfig = evidence.read_config("bootstrap.json")
    wanted = {group["name"]: group for group in config.get("container_groups", [])}
    state = evidence.read_state()
    # A restore may bring groups that this instance's input never had.
    same_data = state.database_id == db.identity() and not db.was_replaced_since(state)
    recorded = evidence.mounted("state/container_groups").splitlines() if same_data else []

    problems = {name: problem for name in recorded if name not in wanted and (problem := remove_group(name))}
    names = [*wanted, *problems]
    for group in InstanceGroup.objects.filter(pod_spec_override__contains=group_mark("")).exclude(name__in=names):
        if is_marked(group):
            print(f"Warning: the container group {group.name} is not in the input, and is kept. Add it, or remove it.")
    if wanted:
        from . import container_groups  # only there with groups

        problems |= {name: problem for name in wanted if (problem := container_groups.write(**wanted[name]))}
    return names, list(problems.values())
