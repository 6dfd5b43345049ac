"""The ledger, and what `prune` and `state: absent` delete."""

import pytest
from cluster import awx
from content_runs import CREDENTIAL, INVENTORY, OPS, PROJECT, SITE, TEMPLATE, commit, content, run_job
from helpers import back_up, lose_everything, restore

pytestmark = pytest.mark.usefixtures("awx_api")

TEAM = {"name": "night", "organization": "Ops"}
HOSTS = [{"name": name, "inventory": "lab"} for name in ("db", "web")]
OTHER = [{"name": "Other"}]


def id_of(awx_api, kind, name):
    return awx_api.one(kind, name)["id"]


def test_nothing_goes_without_prune_and_with_it_only_what_the_ledger_has(cluster, awx_api):
    commit(cluster, teams=[TEAM]).succeeded()
    awx_api.post("teams/", name="theirs", organization=id_of(awx_api, "organizations", "Ops"))

    assert 'does not have prune: true: team "night"' in commit(cluster).succeeded()
    assert awx_api.writes == []
    commit(cluster, prune=True).succeeded()

    assert awx_api.names("teams") == ["theirs"]


def test_a_whole_organization_goes_after_all_that_is_in_it(cluster, db, awx_api):
    commit(cluster, **SITE, hosts=HOSTS).succeeded()

    log = commit(cluster, prune=True, organizations=OTHER).succeeded()

    kinds = [write.split()[1].partition("/")[0] for write in awx_api.writes if write.startswith("DELETE")]
    assert kinds == ["job_templates", "credentials", "inventories", "projects", "organizations"]
    assert "deleted=7" in log
    assert db.sql("SELECT ref::json ->> 'name' FROM awx_krm_content") == ["Other"]


def test_what_a_foreign_template_uses_is_kept_whole(cluster, awx_api):
    commit(cluster, **SITE, hosts=HOSTS).succeeded()
    uses = {"project": id_of(awx_api, "projects", "site"), "inventory": id_of(awx_api, "inventories", "lab")}
    theirs = awx_api.post("job_templates/", name="theirs", playbook="site.yml", **uses)["id"]
    awx_api.post(f"job_templates/{theirs}/credentials/", id=id_of(awx_api, "credentials", "login"))

    log = commit(cluster, prune=True, organizations=OTHER).succeeded()

    assert 'Kept credential "login" (Machine, Ops), since deleting it would affect job template "theirs"' in log
    assert "deleted=1 unchanged=0 kept=4" in log
    assert (awx_api.names("job_templates"), awx_api.names("hosts")) == (["theirs"], ["db", "web"])


@pytest.mark.parametrize("is_imported", [False, True])
def test_a_host_keeps_its_inventory_unless_our_source_has_made_it(cluster, awx_api, is_imported):
    source = {"name": "cloud", "inventory": "lab", "source": "scm", "source_project": "site"}
    commit(cluster, inventories=[INVENTORY], projects=[PROJECT], inventory_sources=[source]).succeeded()
    host = awx_api.post("hosts/", name="theirs", inventory=id_of(awx_api, "inventories", "lab"))["id"]
    if is_imported:
        awx_api.mark_imported(id_of(awx_api, "inventory_sources", "cloud"), "hosts", host)

    commit(cluster, prune=True).succeeded()

    assert len(awx_api.writes) == (2 if is_imported else 0)


def test_the_default_execution_environment_of_the_settings_is_kept(cluster, awx_api):
    commit(cluster, execution_environments=[{"name": name, "image": "example.org/ee"} for name in "ab"]).succeeded()
    awx_api.patch("settings/all/", DEFAULT_EXECUTION_ENVIRONMENT=id_of(awx_api, "execution_environments", "a"))

    log = commit(cluster, prune=True).succeeded()

    assert 'Kept execution environment "a"' in log and 'Deleted execution environment "b"' in log


def test_a_group_goes_without_its_hosts(cluster, awx_api):
    lab = {"inventories": [INVENTORY], "hosts": HOSTS}
    commit(cluster, **lab, groups=[{"name": "servers", "inventory": "lab", "hosts": ["db"]}]).succeeded()

    commit(cluster, **lab, prune=True).succeeded()

    assert (awx_api.names("groups"), awx_api.names("hosts")) == ([], ["db", "web"])


def test_absent_needs_no_prune_and_passes_the_same_guard(cluster, awx_api):
    commit(cluster, inventories=[INVENTORY]).succeeded()
    host = awx_api.post("hosts/", name="theirs", inventory=id_of(awx_api, "inventories", "lab"))["id"]

    ending = commit(cluster, inventories=[INVENTORY | {"state": "absent"}])
    assert (ending.status, awx_api.writes) == (3, [])
    assert 'would affect host "theirs"' in ending.log.splitlines()[-1]

    awx_api.delete(f"hosts/{host}/")
    assert 'Deleted inventory "lab"' in run_job(cluster).succeeded()


def test_a_running_job_puts_a_deletion_off_with_all_that_depends_on_it(cluster, awx_api):
    commit(cluster, **SITE).succeeded()
    end_job = awx_api.run_job("job_templates", id_of(awx_api, "job_templates", "deploy"))

    assert "deleted=0 unchanged=1 kept=4" in commit(cluster, prune=True).succeeded()
    end_job()

    assert "deleted=4" in run_job(cluster).succeeded()


def test_nothing_goes_while_the_replacement_fails_also_on_another_resources_schedule(cluster, awx_api):
    commit(cluster, teams=[TEAM]).succeeded()
    replacement = content("second", organizations=[], teams=[{"name": "day", "organization": "Elsewhere"}])
    cluster.apply(awx(), content(prune=True, schedule="@hourly"), replacement)

    assert "stay since this run has errors" in run_job(cluster).log
    assert "stay since second is not applied in full" in cluster.run("platform-content").succeeded()
    assert awx_api.names("teams") == ["night"]


def test_a_rename_and_a_move_to_another_resource_delete_nothing(cluster, awx_api):
    commit(cluster, inventories=[INVENTORY], hosts=HOSTS).succeeded()
    hosts = [host | {"inventory": "farm"} for host in HOSTS]
    moved = content("second", True, organizations=[], inventories=[INVENTORY | {"new_name": "farm"}], hosts=hosts)

    run_job(cluster.apply(awx(), content(prune=True), moved)).succeeded()

    assert [write.split()[0] for write in awx_api.writes] == ["PATCH"]


def test_an_empty_or_removed_resource_deletes_nothing(cluster, awx_api):
    commit(cluster, prune=True, teams=[TEAM]).succeeded()

    assert "declares nothing at all" in commit(cluster, prune=True, organizations=[]).succeeded()
    run_job(cluster.apply(awx(), content("second", True)), "second").succeeded()

    assert awx_api.names("teams") == ["night"]


def test_a_role_is_revoked_also_after_its_team_was_renamed(cluster, awx_api):
    roles = [{"team": "night", "role": "use", "inventories": ["lab"]}]
    commit(cluster, inventories=[INVENTORY], teams=[TEAM], roles=roles).succeeded()
    team = id_of(awx_api, "teams", "night")

    commit(cluster, prune=True, inventories=[INVENTORY], teams=[TEAM | {"new_name": "day"}]).succeeded()

    assert awx_api.writes == [f"PATCH teams/{team}/", f"POST teams/{team}/roles/"]


def test_the_admin_the_default_group_and_what_only_had_to_exist_stay(cluster, awx_api):
    awx_api.post("organizations/", name="Theirs")
    commit(
        cluster,
        organizations=[OPS, {"name": "Theirs", "state": "exists"}],
        user_accounts=[{"username": "admin"}],
        instance_groups=[{"name": "default"}],
    ).succeeded()

    commit(cluster, prune=True).succeeded()
    assert awx_api.writes == []

    assert commit(cluster, user_accounts=[{"username": "admin", "state": "absent"}]).status == 3
    assert awx_api.writes == []


def test_a_kill_after_a_create_loses_no_object_and_claims_none_that_was_there(cluster, awx_api):
    commit(cluster).succeeded()
    awx_api.post("inventories/", name="lab", organization=id_of(awx_api, "organizations", "Ops"))
    awx_api.at_write(1, awx_api.kill)
    assert commit(cluster, teams=[TEAM], inventories=[INVENTORY]).status == 137
    assert awx_api.names("teams") == ["night"]

    commit(cluster, prune=True).succeeded()

    assert (awx_api.names("teams"), awx_api.names("inventories")) == ([], ["lab"])


def test_the_ledger_comes_back_with_a_backup(cluster, db, awx_api):
    commit(cluster, credentials=[CREDENTIAL]).succeeded()
    back_up(cluster)
    lose_everything(cluster, db)
    restore(cluster).succeeded()

    assert 'Deleted credential "login"' in commit(cluster, prune=True).succeeded()


def test_what_a_declared_template_still_uses_stays(cluster, awx_api):
    commit(cluster, **SITE).succeeded()
    silent = {key: value for key, value in TEMPLATE.items() if key != "credentials"}

    assert "kept=1" in commit(cluster, prune=True, **SITE | {"credentials": [], "templates": [silent]}).succeeded()
    assert awx_api.writes == []


def test_a_revert_undoes_a_rename_in_place(cluster, awx_api):
    before = {"prune": True, "inventories": [INVENTORY], "hosts": HOSTS}
    commit(cluster, **before).succeeded()
    hosts = [host | {"inventory": "farm"} for host in HOSTS]
    commit(cluster, prune=True, inventories=[INVENTORY | {"new_name": "farm"}], hosts=hosts).succeeded()
    farm = id_of(awx_api, "inventories", "farm")

    commit(cluster, **before).succeeded()

    assert (awx_api.writes, awx_api.names("inventories")) == ([f"PATCH inventories/{farm}/"], ["lab"])


def test_a_former_name_is_free_once_its_object_has_left_the_input(cluster, awx_api):
    for teams in ([TEAM], [TEAM | {"new_name": "day"}], [], [TEAM]):
        commit(cluster, teams=teams).succeeded()

    assert sorted(awx_api.names("teams")) == ["day", "night"]


def test_a_notification_of_a_cleanup_job_is_kept(cluster, awx_api):
    webhook = {"url": "https://example.org", "headers": {}}
    options = {"notification_type": "webhook", "notification_configuration": webhook}
    commit(cluster, notifications=[{"name": "page", "organization": "Ops", **options}]).succeeded()
    cleanup = id_of(awx_api, "system_job_templates", "Cleanup Job Details")
    page = id_of(awx_api, "notification_templates", "page")
    awx_api.post(f"system_job_templates/{cleanup}/notification_templates_error/", id=page)

    assert 'Kept notification template "page"' in commit(cluster, prune=True).succeeded()


def test_a_default_group_in_another_resource_holds_up_no_scheduled_prune(cluster, awx_api):
    other = content("second", organizations=[], instance_groups=[{"name": "default"}])
    run_job(cluster.apply(awx(), content(teams=[TEAM]), other)).succeeded()

    cluster.apply(awx(), content(prune=True, schedule="@hourly"), other).run("platform-content").succeeded()

    assert awx_api.names("teams") == []
