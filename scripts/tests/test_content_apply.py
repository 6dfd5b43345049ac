"""What the Job of AWXContent writes, and what it leaves alone."""

from pathlib import Path

import pytest
import yaml
from awx.api.rules import RULES
from cluster import awx
from content_runs import CREDENTIAL, INVENTORY, OPS, PROJECT, SITE, TEMPLATE, commit, content, run_job
from django.test import override_settings

pytestmark = pytest.mark.usefixtures("awx_api")

FIXTURE = Path(__file__).parents[2] / "kustomization-tests/content"
RULE = "DTSTART;TZID=Europe/Paris:20300101T000000 RRULE:FREQ=DAILY;INTERVAL=1;UNTIL=20310101T000000"
SETTINGS = ("SESSION_COOKIE_AGE", "DEFAULT_JOB_TIMEOUT")


def from_secret(key="password", **more):
    return {"secretKeyRef": {"name": "login", "key": key, **more}}


def hosts(*names, **fields):
    return [{"name": name, "inventory": "lab", **fields} for name in names]


def assert_settled(cluster):
    run_job(cluster).succeeded()
    assert cluster.awx_api.writes == []


@pytest.fixture
def ops(awx_api):
    """The id of an organization that was made by hand."""
    return awx_api.post("organizations/", **OPS)["id"]


@pytest.fixture(autouse=True)
def login(cluster):
    cluster.set_secret("login", password="the-secret-word")


def test_every_kind_is_made_and_a_second_run_writes_nothing(cluster, awx_api):
    platform = next(yaml.safe_load_all((FIXTURE / "content.yaml").read_text()))
    releases = (FIXTURE / "releases.yml").read_text().replace("{{ stage }}", "production").replace("_all:", ":")
    releases = releases.replace('"{{ signing_password }}"', "{secretKeyRef: {name: logins, key: signing}}")
    spec = platform["spec"]
    spec |= yaml.safe_load(releases) | {"deployment_name": "demo"}
    del spec["controller_instances"], spec["controller_instance_groups"][0]["instances"]
    del spec["controller_organizations"][0]["galaxy_credentials"]
    cluster.set_secret("logins", **{key: "secret-" + key for key in ("ldap", "ann", "api", "slack", "signing")})

    log = run_job(cluster.apply(awx(), platform)).succeeded()

    assert "secret-" not in log
    deploy = awx_api.one("job_templates", "deploy")["id"]
    assert sorted(awx_api.names(f"job_templates/{deploy}/credentials")) == ["api", "ssh"]
    assert awx_api.secret("credentials", awx_api.one("credentials", "api")["id"], "token") == "secret-api"
    assert sorted(awx_api.names("workflow_job_template_nodes")) == ["ask", "deploy", "sync"]
    assert awx_api.one("schedules", "nightly")["enabled"]
    assert_settled(cluster)


def test_what_awx_rewrites_is_not_written_again(cluster, awx_api):
    schedule = {"name": "nightly", "unified_job_template": "deploy", "rrule": RULE}
    commit(
        cluster, **SITE, schedules=[schedule], hosts=hosts("a:2222", description=" a ", variables={"b": 1})
    ).succeeded()

    assert awx_api.one("schedules", "nightly")["rrule"] != RULE
    assert yaml.safe_load(awx_api.one("hosts", "a")["variables"]) == {"b": 1, "ansible_ssh_port": 2222}
    assert_settled(cluster)


def test_an_object_is_taken_over_and_renamed_in_place(cluster, awx_api, ops):
    made = awx_api.post("inventories/", name="lab", organization=ops, description="by hand", variables='{"a": 1}')

    commit(cluster, inventories=[INVENTORY | {"variables": {"a": 1}}]).succeeded()
    assert awx_api.writes == []
    log = commit(cluster, inventories=[INVENTORY | {"new_name": "live", "variables": {"a": True}}]).succeeded()

    assert 'Changed inventory "live" (Ops): name, variables\n' in log
    live = awx_api.one("inventories", "live")
    assert (live["id"], live["description"], live["variables"]) == (made["id"], "by hand", "a: true")
    assert_settled(cluster)


def test_a_rename_by_hand_is_undone(cluster, awx_api):
    commit(cluster, inventories=[INVENTORY]).succeeded()
    awx_api.patch(f"inventories/{awx_api.one('inventories', 'lab')['id']}/", name="other")

    run_job(cluster).succeeded()

    assert awx_api.names("inventories") == ["lab"]


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_finished_rename_leaves_a_new_object_of_the_old_name_alone(cluster, awx_api, ops, is_deleted):
    commit(cluster, inventories=[INVENTORY]).succeeded()
    commit(cluster, inventories=[INVENTORY | {"new_name": "live"}]).succeeded()
    path = f"inventories/{awx_api.one('inventories', 'live')['id']}/"
    if is_deleted:
        awx_api.delete(path)
    else:
        awx_api.patch(path, name="other")
    theirs = awx_api.post("inventories/", name="lab", organization=ops)

    run_job(cluster).succeeded()

    assert sorted(awx_api.names("inventories")) == ["lab", "live"]
    assert awx_api.one("inventories", "lab")["id"] == theirs["id"]


def test_our_object_is_renamed_to_a_name_that_was_freed_by_hand(cluster, awx_api):
    commit(cluster, inventories=[INVENTORY, INVENTORY | {"name": "live"}]).succeeded()
    lab = awx_api.one("inventories", "lab")["id"]
    awx_api.patch(f"inventories/{awx_api.one('inventories', 'live')['id']}/", name="retired")

    commit(cluster, inventories=[INVENTORY | {"new_name": "live"}]).succeeded()

    assert awx_api.one("inventories", "live")["id"] == lab


def test_a_template_follows_its_project_into_another_organization(cluster, awx_api):
    fields = SITE | {"organizations": [OPS, {"name": "Dev"}], "prune": True}
    fields["projects"] = [PROJECT, PROJECT | {"name": "next", "organization": "Dev"}]
    commit(cluster, **fields).succeeded()
    before = awx_api.one("job_templates", "deploy")

    commit(cluster, **fields | {"templates": [TEMPLATE | {"project": "next"}]}).succeeded()

    after = awx_api.one("job_templates", "deploy")
    assert (after["id"], after["organization"]) == (before["id"], awx_api.one("organizations", "Dev")["id"])
    assert_settled(cluster)


def test_a_secret_changed_by_hand_is_put_back_and_other_inputs_stay(cluster, awx_api):
    inputs = {"password": from_secret(), "become_password": from_secret("absent", optional=True)}
    commit(cluster, credentials=[CREDENTIAL | {"inputs": inputs}]).succeeded()
    pk = awx_api.one("credentials", "login")["id"]
    awx_api.patch(f"credentials/{pk}/", inputs={"username": "ann", "password": "other", "become_password": "stays"})

    assert 'Changed credential "login" (Machine, Ops): inputs\n' in run_job(cluster).succeeded()

    assert awx_api.one("credentials", "login")["inputs"]["username"] == "ann"
    assert awx_api.secret("credentials", pk, "password") == "the-secret-word"
    assert awx_api.secret("credentials", pk, "become_password") == "stays"
    assert_settled(cluster)


def test_a_credential_may_belong_to_a_user_a_team_or_nobody(cluster, awx_api):
    owners = {"a": {"user": "ann"}, "b": {"team": "devs"}, "c": {"organization": ""}}
    credentials = [{"name": name, "credential_type": "Machine", **owner} for name, owner in owners.items()]
    teams = [{"name": "devs", "organization": "Ops"}]

    commit(cluster, credentials=credentials, teams=teams, user_accounts=[{"username": "ann"}]).succeeded()

    assert [bool(awx_api.one("credentials", name)["organization"]) for name in owners] == [False, True, False]
    assert_settled(cluster)


@pytest.mark.parametrize("owner", [{"user": "ann"}, {"team": "devs"}, {}, {"organization": ""}])
def test_a_credential_of_another_owner_is_neither_taken_over_nor_deleted(cluster, awx_api, owner):
    bob = awx_api.post("users/", username="bob", password="the-secret-word")["id"]
    machine = awx_api.one("credential_types", "Machine")["id"]
    his = awx_api.post("credentials/", name="mine", credential_type=machine, user=bob, inputs={"password": "his"})["id"]
    owners = {"teams": [{"name": "devs", "organization": "Ops"}], "user_accounts": [{"username": "ann"}]}
    ours = {"name": "mine", "credential_type": "Machine", "inputs": {"password": from_secret()}, **owner}

    commit(cluster, credentials=[ours], **owners).succeeded()
    assert awx_api.names("credentials").count("mine") == 2
    commit(cluster, credentials=[ours | {"state": "absent"}], **owners).succeeded()
    assert_settled(cluster)

    assert (awx_api.one("credentials", "mine")["id"], awx_api.secret("credentials", his, "password")) == (his, "his")


# With ann it is as a run leaves it that is killed after it has given her the role.
@pytest.mark.parametrize("maker", ["admin", "awx-krm-content", "ann"])
def test_a_credential_of_nobody_is_taken_over_and_stays_ours_with_a_new_admin(cluster, awx_api, maker):
    commit(cluster, user_accounts=[{"username": "ann"}]).succeeded()
    machine, user = awx_api.one("credential_types", "Machine")["id"], awx_api.one("users", maker)["id"]
    pk = awx_api.post("credentials/", name="shared", credential_type=machine, user=user)["id"]
    shared = {"name": "shared", "credential_type": "Machine"}

    commit(cluster, credentials=[shared], roles=[{"user": "ann", "role": "admin", "credential": "shared"}]).succeeded()
    assert_settled(cluster)
    assert awx_api.one("credentials", "shared")["id"] == pk

    commit(cluster, credentials=[shared | {"new_name": "common"}]).succeeded()
    assert awx_api.one("credentials", "common")["id"] == pk

    commit(cluster, credentials=[shared | {"name": "common", "state": "absent"}]).succeeded()
    assert not {"shared", "common"} & set(awx_api.names("credentials"))


def test_a_schedule_goes_on_if_awx_refuses_all_of_its_change(cluster, awx_api):
    nightly = {"name": "nightly", "unified_job_template": "deploy", "rrule": RULE}
    commit(cluster, **SITE, schedules=[nightly]).succeeded()

    ending = commit(cluster, schedules=[nightly | {"credentials": ["login"], "limit": "db"}])

    assert (ending.status, awx_api.one("schedules", "nightly")["enabled"]) == (3, True)


def test_a_password_is_checked_once_and_put_back(cluster, awx_api, monkeypatch):
    ann = awx_api.post("users/", username="ann", password="the-secret-word")["id"]
    commit(cluster, organizations=[], user_accounts=[{"username": "ann", "password": from_secret()}]).succeeded()
    assert awx_api.writes == []
    with monkeypatch.context() as patch:
        patch.delattr("awx_krm.content_roles.is_password")
        assert_settled(cluster)
    awx_api.patch(f"users/{ann}/", password="another")

    assert 'Changed user "ann": password\n' in run_job(cluster).succeeded()


@pytest.mark.parametrize("field", [{"password": from_secret()}, {"is_superuser": False}, {"new_username": "root"}])
def test_content_cannot_lock_the_admin_out(cluster, awx_api, field):
    ending = commit(cluster, organizations=[], user_accounts=[{"username": "admin", **field}])

    assert (ending.status, awx_api.writes) == (3, [])
    assert "of AWX's admin" in ending.log


def test_a_bad_object_holds_back_only_what_needs_it_and_its_secret_is_hidden(cluster, awx_api, ops):
    fields = [{"id": "flag", "label": "Flag", "type": "boolean"}]
    awx_api.post("credential_types/", name="Odd", kind="cloud", inputs={"fields": fields})
    bad = CREDENTIAL | {"credential_type": "Odd", "inputs": {"flag": from_secret()}}
    templates = [TEMPLATE, TEMPLATE | {"name": "other", "credentials": []}]

    ending = commit(cluster, **SITE | {"credentials": [bad], "templates": templates})

    assert (ending.status, awx_api.names("job_templates")) == (3, ["other"])
    assert """credential "login" (Odd, Ops): AWX answered 400: inputs: flag: '(hidden)' is not""" in ending.log
    assert 'Held back job template "deploy" (Ops), which needs credential "login"' in ending.log
    assert "the-secret-word" not in ending.log


def test_one_bad_host_does_not_fail_the_others(cluster, awx_api):
    names = [f"host{number:03}" for number in range(104)]
    variables = hosts("host050b", variables=from_secret())  # a text that is no map
    groups = [{"name": "web", "inventory": "lab", "hosts": ["host000", "host050b"]}]
    groups.append({"name": "site", "inventory": "lab", "children": ["web"]})

    ending = commit(cluster, inventories=[INVENTORY], hosts=hosts(*names) + variables, groups=groups)

    assert (ending.status, sorted(awx_api.names("hosts"))) == (3, names)
    assert 'Error: host "host050b" (lab): AWX answered 400' in ending.log
    assert awx_api.names(f"groups/{awx_api.one('groups', 'web')['id']}/hosts") == ["host000"]
    assert awx_api.names(f"groups/{awx_api.one('groups', 'site')['id']}/children") == ["web"]
    assert len(awx_api.writes) < 25


def test_a_run_without_a_change_makes_no_request_for_each_object(cluster, awx_api):
    names = [f"n{number}" for number in range(12)]
    templates = [TEMPLATE | {"name": name} for name in names]
    commit(cluster, **SITE | {"templates": templates, "hosts": hosts(*names)}).succeeded()

    assert_settled(cluster)

    assert len(awx_api.requests) < 12, awx_api.requests


def test_lists_are_exact_and_keep_their_order(cluster, awx_api):
    def apply(groups, credential, labels):
        template = TEMPLATE | {"instance_groups": groups, "credentials": [credential], "labels": labels}
        return commit(
            cluster,
            **SITE | {"credentials": [CREDENTIAL, CREDENTIAL | {"name": "other"}], "templates": [template]},
            instance_groups=[{"name": name} for name in "abc"],
            labels=[{"name": "declared", "organization": "Ops"}],
        ).succeeded()

    apply(["a", "b", "c"], "login", ["declared"])
    log = apply(["a", "c", "b"], "other", ["new"])

    path = f"job_templates/{awx_api.one('job_templates', 'deploy')['id']}/"
    assert 'Changed job template "deploy" (Ops): credentials, instance_groups, labels\n' in log
    assert awx_api.names(path + "instance_groups") == ["a", "c", "b"]
    assert (awx_api.names(path + "credentials"), awx_api.names(path + "labels")) == (["other"], ["new"])
    assert "declared" in awx_api.names("labels")
    assert_settled(cluster)


def test_a_group_keeps_the_hosts_of_a_source(cluster, awx_api):
    fields = {"inventories": [INVENTORY], "groups": [{"name": "web", "inventory": "lab", "hosts": []}]}
    commit(cluster, **fields).succeeded()
    inventory, group = awx_api.one("inventories", "lab")["id"], awx_api.one("groups", "web")["id"]
    source = awx_api.post("inventory_sources/", name="cloud", inventory=inventory, source="ec2")["id"]
    imported, by_hand = (awx_api.post("hosts/", name=name, inventory=inventory)["id"] for name in ("imported", "other"))
    awx_api.mark_imported(source, "hosts", imported)
    for host in (imported, by_hand):
        awx_api.post(f"groups/{group}/hosts/", id=host)

    run_job(cluster).succeeded()

    assert awx_api.names(f"groups/{group}/hosts") == ["imported"]


def test_a_playbook_that_is_new_in_git_is_synced_first(cluster, awx_api):
    commit(cluster, **SITE).succeeded()
    awx_api.repositories[PROJECT["scm_url"]] = ["site.yml", "new.yml"]

    commit(cluster, **SITE | {"templates": [TEMPLATE | {"playbook": "new.yml"}]}).succeeded()

    assert awx_api.one("job_templates", "deploy")["playbook"] == "new.yml"
    assert_settled(cluster)


def test_a_failed_sync_is_the_projects_error_until_one_succeeds(cluster, awx_api):
    awx_api.repositories[PROJECT["scm_url"]] = None
    cluster.apply(awx(), content(projects=[PROJECT]))
    for _ in range(2):
        ending = run_job(cluster)
        assert ending.status == 3
        assert 'project "site" (Ops): its sync ended as failed: fatal: the repository was not found' in ending.log
    awx_api.repositories.clear()

    assert 'Synced project "site"' in run_job(cluster).succeeded()
    assert_settled(cluster)


def test_overrides_are_switched_off_after_the_templates_stop_using_them(cluster, awx_api):
    def apply(branch):
        projects, templates = [PROJECT | {"allow_override": bool(branch)}], [TEMPLATE | {"scm_branch": branch}]
        commit(cluster, **SITE | {"projects": projects, "templates": templates}).succeeded()

    apply("next")
    apply("")

    assert [write.split("/")[0] for write in awx_api.writes] == ["PATCH job_templates", "PATCH projects"]


def test_exists_and_copy_from_act_only_at_first(cluster, awx_api):
    copy = {"name": "copy", "project": "site", "copy_from": "deploy", "limit": "web", "state": "exists"}
    commit(cluster, **SITE | {"templates": [TEMPLATE, copy]}).succeeded()
    made = awx_api.one("job_templates", "copy")
    assert (made["limit"], awx_api.names(f"job_templates/{made['id']}/credentials")) == ("web", ["login"])

    awx_api.patch(f"job_templates/{made['id']}/", limit="by hand")

    assert_settled(cluster)


def test_a_setting_that_awx_would_skip_is_an_error(cluster, awx_api):
    with override_settings(SESSION_COOKIE_AGE=1234):
        ending = commit(cluster, settings=[{"name": name, "value": 600} for name in SETTINGS])

    assert ending.status == 3
    assert 'Error: setting "SESSION_COOKIE_AGE": AWX would skip it' in ending.log
    assert awx_api.get("settings/all/")["DEFAULT_JOB_TIMEOUT"] == 600


def test_a_switch_that_awx_ignores_is_an_error(cluster, monkeypatch):
    monkeypatch.setitem(RULES, "hosts", lambda _store, _old, new: new.update(enabled=True))

    ending = commit(cluster, inventories=[INVENTORY], hosts=hosts("a", enabled=False))

    assert ending.status == 3
    assert 'Error: host "a" (lab): AWX has ignored its enabled.' in ending.log


def test_a_notification_of_a_new_type_keeps_no_old_option(cluster, awx_api):
    types = {
        "webhook": {"url": "https://example.org", "headers": {}},
        "slack": {"channels": ["#a"], "token": from_secret()},
    }
    for kind, options in types.items():
        chat = {"name": "chat", "organization": "Ops", "notification_type": kind, "notification_configuration": options}
        commit(cluster, notifications=[chat]).succeeded()

    assert "url" not in awx_api.one("notification_templates", "chat")["notification_configuration"]
    assert_settled(cluster)
