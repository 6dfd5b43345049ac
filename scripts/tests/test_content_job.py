"""When the Job of AWXContent runs, how it logs in, and how it ends."""

import threading

import pytest
from awx_krm import content_commit, content_turn
from cluster import awx
from content_runs import CREDENTIAL, INVENTORY, commit, content, run_job
from helpers import recovery

pytestmark = pytest.mark.usefixtures("awx_api")

TEAMS = [{"name": name, "organization": "Ops"} for name in ("a", "b")]
TOKENS = "SELECT expires - now() < interval '6 minutes' FROM main_oauth2accesstoken"
WITH_SECRET = CREDENTIAL | {"inputs": {"password": {"secretKeyRef": {"name": "login", "key": "password"}}}}


@pytest.fixture
def alert(monkeypatch):
    """The run looks around before every request."""
    monkeypatch.setattr(content_turn, "LOCK_INTERVAL", 0)
    monkeypatch.setattr(content_turn, "COMMIT_INTERVAL", 0)


def jobs(cluster):
    return [job["metadata"]["name"] for job in cluster.api.list("jobs") if "-content-" in job["metadata"]["name"]]


def test_it_needs_no_password_and_leaves_no_token(cluster, db):
    db.sql("UPDATE auth_user SET password = 'changed'")

    log = commit(cluster).succeeded()

    assert log.endswith(" [content-applied created=1 changed=0 deleted=0 unchanged=0]\n")
    assert db.sql("SELECT password FROM auth_user WHERE username = 'awx-krm-content'") == ["!awx-krm-content"]
    assert db.sql(TOKENS) == []


def test_a_killed_runs_token_expires_soon_and_the_next_run_removes_it(cluster, db, awx_api):
    awx_api.at_write(1, awx_api.kill)
    assert (commit(cluster, teams=TEAMS).status, db.sql(TOKENS)) == (137, [True])

    run_job(cluster).succeeded()

    assert db.sql(TOKENS) == []


def test_it_does_not_take_over_a_namesake_of_its_user(cluster, awx_api):
    awx_api.post("users/", username="awx-krm-content", password="their-password")

    assert "Rename that user" in commit(cluster).refused()
    assert not awx_api.one("users", "awx-krm-content")["is_superuser"]


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("SELECT pg_advisory_lock(hashtext('awx-migrate'))", "the migration Job to finish"),
        ("SELECT pg_advisory_lock(hashtext('awx-krm-content'))", "another run of the content"),
        ("CREATE SCHEMA awx_krm_moving", "[load-unfinished]"),
        ("DELETE FROM django_migrations WHERE app = 'main'", "to migrate the database [migration-pending]"),
    ],
)
def test_it_waits_for_the_database(cluster, db, awx_api, statement, words):
    with db.connect() as other:
        other.execute(statement)
        assert words in commit(cluster).waits()
    assert awx_api.requests == []


@pytest.mark.parametrize(
    ("resources", "words"),
    [
        ([awx(), recovery()], "restore/recover to finish [step-pending]"),
        ([awx(container_groups=[{"name": "batch"}])], "the migration Job to set up batch"),
    ],
)
def test_it_waits_for_the_other_jobs_of_its_commit(cluster, resources, words):
    assert words in run_job(cluster.apply(*resources, content())).waits()


def test_it_waits_for_a_new_secret_key(cluster):
    cluster.set_secret("demo-secret-key", secret_key="the-next-key")

    assert "to encrypt the stored secrets" in commit(cluster).waits()


def test_it_waits_for_the_api_with_no_lock_held(cluster, db, awx_api):
    locks = []
    awx_api.busy(1)

    def take_the_lock():
        with db.connect() as other:
            other.execute("SET lock_timeout = '10s'")
            locks.append(other.execute("SELECT pg_advisory_lock(hashtext('awx-migrate'))"))
            other.execute("SELECT pg_advisory_unlock_all()")

    cluster.meanwhile = [take_the_lock]

    assert "Waiting for AWX's API: status 503" in commit(cluster).succeeded()
    assert locks


def test_a_gate_passes_during_a_run_and_a_restore_gets_the_lock_at_the_next_request(cluster, db, awx_api, alert):
    seen = []
    with db.connect() as other:

        def restore():
            other.execute("SELECT pg_advisory_lock(hashtext('awx-migrate'))")
            seen.append(list(awx_api.writes))

        waiter = threading.Thread(target=restore)

        def get_in_line():
            seen.extend(db.sql("SELECT pg_try_advisory_xact_lock_shared(hashtext('awx-migrate'))"))
            waiter.start()
            while not db.sql(content_turn.IN_LINE):
                pass

        awx_api.at_write(1, get_in_line)
        cluster.meanwhile = [lambda: (waiter.join(), other.execute("SELECT pg_advisory_unlock_all()"))]
        log = commit(cluster, teams=TEAMS).succeeded()

    assert seen == [True, ["POST organizations/"]]
    assert "Giving way" in log
    assert awx_api.names("teams") == ["a", "b"]


def test_the_migration_job_waits_in_line_behind_a_run(cluster, db, awx_manage):
    with db.connect(application_name="awx-krm-content") as run:
        run.execute("SELECT pg_advisory_lock_shared(hashtext('awx-migrate'))")

        def give_way():
            while not run.closed and not run.execute(content_turn.IN_LINE).fetchall():
                pass
            run.execute("SELECT pg_advisory_unlock_all()")

        threading.Thread(target=give_way, daemon=True).start()
        assert "Waiting" not in cluster.apply(awx()).run("demo-migration").succeeded()


def test_a_later_commit_stops_a_run_which_then_deletes_its_job(cluster, awx_api, alert):
    cluster.apply(awx(), content(teams=TEAMS))
    (old,) = jobs(cluster)
    awx_api.at_write(1, lambda: cluster.apply(awx(), content(), prune=False))

    log = cluster.run(old).succeeded()

    assert (awx_api.writes, "[content-" in log) == (["POST organizations/"], False)
    assert len(jobs(cluster)) == 1 and old not in jobs(cluster)


def test_the_job_of_an_earlier_commit_does_not_start(cluster, awx_api, monkeypatch):
    (old,) = jobs(cluster.apply(awx(), content(teams=TEAMS)))
    cluster.apply(awx(), content(), prune=False)
    assert "content to be applied" in cluster.run(old).waits()

    monkeypatch.setattr(content_commit, "LONGEST_APPLY", -1)
    cluster.run(old).succeeded()

    assert (awx_api.requests, old in jobs(cluster)) == ([], False)


def test_it_never_acts_on_parts_of_two_commits(cluster):
    earlier = cluster.apply(awx(), content(teams=TEAMS)).api.get("configmaps", "demo-content-items")
    cluster.apply(awx(), content()).api.put("configmaps", earlier)

    assert "to be of one commit" in run_job(cluster).waits()


def test_it_deletes_earlier_jobs_so_that_a_revert_runs(cluster):
    (old,) = jobs(cluster.apply(awx(), content()))
    cluster.api.get("jobs", old)["metadata"]["creationTimestamp"] = "2020-01-01T00:00:00Z"
    (new,) = set(jobs(cluster.apply(awx(), content(teams=TEAMS), prune=False))) - {old}

    cluster.run(new).succeeded()

    assert jobs(cluster) == [new]
    assert any(job["metadata"]["name"].startswith("demo-migration") for job in cluster.api.list("jobs"))


def test_a_bad_object_fails_the_job_for_good_and_is_in_the_last_line(cluster):
    bad = content("other", organizations=[], teams=[{"name": "lost", "organization": "Elsewhere"}])

    ending = run_job(cluster.apply(awx(), content(), bad), "other")

    assert ending.status == 3
    last = ending.log.splitlines()[-1]
    assert last.startswith('team "lost"') and last.endswith("[content-failed errors=1 resources=other]")


def test_a_missing_secret_holds_back_only_its_object_until_it_is_there(cluster, awx_api):
    assert "key password of Secret login" in commit(cluster, credentials=[WITH_SECRET], inventories=[INVENTORY]).waits()
    assert awx_api.names("inventories") == ["lab"]

    cluster.meanwhile = [lambda: cluster.set_secret("login", password="hunter2")]
    run_job(cluster).succeeded()

    assert awx_api.secret("credentials", awx_api.one("credentials", "login")["id"], "password") == "hunter2"


def test_the_cronjob_puts_back_its_own_resource_and_names_the_author(cluster, awx_api):
    cluster.set_secret("login", password="hunter2")
    hosts = [{"name": "db", "inventory": "lab"}]
    own = content(
        schedule="@hourly", credentials=[WITH_SECRET], inventories=[INVENTORY | {"description": "ours"}], hosts=hosts
    )
    run_job(cluster.apply(awx(), own, content("teams", organizations=[], teams=TEAMS))).succeeded()
    awx_api.patch(f"inventories/{awx_api.one('inventories', 'lab')['id']}/", description="by hand")
    awx_api.delete(f"hosts/{awx_api.one('hosts', 'db')['id']}/")
    awx_api.delete(f"teams/{awx_api.one('teams', 'a')['id']}/")
    cluster.set_secret("login", password="rotated")

    log = cluster.run("platform-content").succeeded()

    drift = sorted(line.partition(" at ")[0] for line in log.splitlines() if line.startswith("Drift"))
    assert drift == ['Drift: host "db" (lab) was deleted by admin', 'Drift: inventory "lab" (Ops) was changed by admin']
    assert awx_api.secret("credentials", awx_api.one("credentials", "login")["id"], "password") == "rotated"
    assert (awx_api.names("hosts"), awx_api.names("teams")) == (["db"], ["b"])


def test_a_schedules_answers_are_not_written_again(cluster, awx_api):
    cleanup = {"name": "Cleanup Job Schedule", "unified_job_template": "Cleanup Job Details"}
    commit(cluster, schedules=[cleanup | {"extra_data": {"days": "30"}}]).succeeded()

    run_job(cluster).succeeded()

    assert awx_api.writes == []
