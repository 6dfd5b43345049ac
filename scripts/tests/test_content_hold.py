"""hold_automation holds the schedules of AWXContent too."""

import pytest
from cluster import awx
from content_runs import SITE, content, run_job
from helpers import back_up, recovery, restore

RULE = "DTSTART:20300101T000000Z RRULE:FREQ=DAILY;INTERVAL=1"
LIVE = "SELECT id FROM main_schedule WHERE enabled"


def with_schedules(**enabled):
    schedules = [
        {"name": name, "unified_job_template": "deploy", "rrule": RULE} | ({} if on is None else {"enabled": on})
        for name, on in enabled.items()
    ]
    return content(**SITE, schedules=schedules)


@pytest.fixture(autouse=True)
def restored(cluster, awx_api):
    run_job(cluster.apply(awx(), with_schedules(old=True, retired=True))).succeeded()
    back_up(cluster)
    restore(cluster, force_drop_db=True).succeeded()


def test_no_schedule_is_ever_live_and_lifting_turns_on_what_the_content_wants(cluster, db, awx_api):
    wanted = with_schedules(old=True, retired=False, new=None, on=True, off=False)
    cluster.apply(awx(), recovery(force_drop_db=True, hold_automation=True), wanted)
    assert "to hold the automation" in run_job(cluster).waits()
    cluster.run("recover-restore").succeeded()
    live = []
    for write in range(1, 10):
        awx_api.at_write(write, lambda: live.extend(db.sql(LIVE)))

    run_job(cluster).succeeded()
    assert (len(awx_api.writes), live) == (3, [])
    run_job(cluster).succeeded()
    assert awx_api.writes == []

    restore(cluster, force_drop_db=True, hold_automation=False).succeeded()
    names = ["old", "retired", "new", "on", "off"]
    assert [name for name in names if awx_api.one("schedules", name)["enabled"]] == ["old", "new", "on"]
