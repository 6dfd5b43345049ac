"""A run of AWXContent that is killed, loses answers or must wait, and the states that it leaves on its way."""

import pytest
from cluster import awx
from content_runs import CREDENTIAL, PROJECT, SITE, TEMPLATE, commit, content, run_job

NODES = "workflow_job_template_nodes"
ASKING = TEMPLATE | {"credentials": [], "ask_credential_on_launch": True, "labels": ["live"], "state": "exists"}
RULE = "DTSTART:20300101T000000Z RRULE:FREQ=DAILY;INTERVAL=1"


def release(*steps, **last):
    """A workflow that takes the steps one after the other."""
    nodes = [{"identifier": step, "unified_job_template": "deploy"} for step in steps]
    for node, following in zip(nodes, steps[1:], strict=False):
        node["success_nodes"] = [following]
    nodes[-1] |= last
    return {"name": "release", "organization": "Ops", "simplified_workflow_nodes": nodes}


def everything(*steps, credential="login", **last):
    return SITE | {
        "credentials": [CREDENTIAL, CREDENTIAL | {"name": "other"}],
        "templates": [ASKING],
        "hosts": [{"name": name, "inventory": "lab"} for name in "ab"],
        "workflows": [release(*steps, **last)],
        "schedules": [
            {"name": "nightly", "unified_job_template": "deploy", "rrule": RULE, "credentials": [credential]}
        ],
    }


def launch(awx_api):
    """Returns the steps that a launch would take now. One with no template fails, so nothing follows it."""
    nodes = {node["id"]: node for node in awx_api.get(NODES + "/")["results"]}
    roots = nodes.keys() - {child for node in nodes.values() for child in node["success_nodes"]}
    steps, turn = [], [nodes[root] for root in roots]
    while turn := [node for node in turn if node["unified_job_template"]]:
        steps.append("+".join(sorted(node["identifier"] for node in turn)))
        turn = [nodes[child] for node in turn for child in node["success_nodes"]]
    return " ".join(steps)


def live_schedules(awx_api):
    """Returns the credentials of each."""
    rows = awx_api.get("schedules/?name=nightly")["results"]
    return [awx_api.names(f"schedules/{row['id']}/credentials") for row in rows if row["enabled"]]


def assert_whole(cluster, awx_api, steps, credential):
    assert (launch(awx_api), live_schedules(awx_api)) == (steps, [[credential]])
    assert sorted(awx_api.names(NODES)) == sorted(steps.split())
    assert awx_api.names(f"job_templates/{awx_api.one('job_templates', 'deploy')['id']}/labels") == ["live"]
    assert (awx_api.names("projects"), sorted(awx_api.names("hosts"))) == (["site"], ["a", "b"])
    awx_api.actions.clear()
    run_job(cluster).succeeded()
    assert awx_api.writes == []


def states_when_killed_at_each_write(cluster, awx_api):
    launches, schedules = set(), set()
    for _ in range(40):
        awx_api.at_write(1, awx_api.kill)
        if run_job(cluster).status != 137:
            break
        launches.add(launch(awx_api))
        schedules.update(map(tuple, live_schedules(awx_api)))
    return launches, schedules


def test_it_can_be_killed_at_every_write_and_leaves_nothing_half_made_that_could_run(cluster, awx_api):
    cluster.apply(awx(), content(**everything("a", "b", "c")))
    assert states_when_killed_at_each_write(cluster, awx_api) == ({"", "a b c"}, {("login",)})
    assert_whole(cluster, awx_api, "a b c", "login")

    cluster.apply(awx(), content(**everything("c", "d", "a", credential="other")))
    assert states_when_killed_at_each_write(cluster, awx_api) == ({"a b c", "", "c d a"}, {("login",), ("other",)})
    assert_whole(cluster, awx_api, "c d a", "other")


def test_a_lost_answer_makes_no_duplicate(cluster, awx_api, monkeypatch):
    monkeypatch.setattr("awx_krm.content_apply.WORKERS", 1)
    cluster.meanwhile += [lambda: None] * 60
    for number in range(1, 60, 2):
        awx_api.at_write(number, awx_api.lose_answer)
    commit(cluster, **everything("a", "b")).succeeded()

    assert_whole(cluster, awx_api, "a b", "login")


def test_a_refused_node_leaves_the_old_graph_running(cluster, awx_api):
    commit(cluster, **everything("a", "b")).succeeded()
    awx_api.patch(f"job_templates/{awx_api.one('job_templates', 'deploy')['id']}/", ask_credential_on_launch=False)

    ending = commit(cluster, **everything("a", "c", "d", credentials=["login"]))

    assert (ending.status, launch(awx_api), sorted(awx_api.names(NODES))) == (3, "a b", ["a", "b"])
    assert 'Error: workflow job template "release" (Ops): its node d: AWX answered 400' in ending.log


@pytest.mark.parametrize("status", [0, 302, 500, 503])
def test_an_awx_that_restarts_is_waited_for(cluster, awx_api, status):
    cluster.meanwhile += [lambda: None] * 8
    awx_api.at_write(1, lambda: awx_api.busy(8, status))

    assert "Waiting for AWX's API" in commit(cluster, credentials=[CREDENTIAL]).succeeded()

    assert awx_api.one("credentials", "login")


def test_a_task_pod_is_waited_for(cluster, awx_api):
    awx_api.task_pod = False
    cluster.meanwhile.append(lambda: setattr(awx_api, "task_pod", True))

    log = commit(cluster, **SITE | {"projects": [PROJECT, PROJECT | {"name": "more"}]}).succeeded()

    assert log.index('Created project "site"') < log.index("Waiting for a task pod to sync")
    assert awx_api.names("job_templates") == ["deploy"]
