"""Execution nodes and instance groups."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from awx_krm.running_jobs import TASK_MANAGER_LOCK
from cluster import awx, resource
from content_runs import OPS, commit, content, run_job
from helpers import back_up, restore

RELAY = {"hostname": "relay", "node_type": "hop", "listener_port": 27199, "peers_from_control_nodes": True}
FAR = {"hostname": "far", "peers": ["relay"]}
# Either end may open the connection.
MESHES = [[RELAY, FAR], [RELAY | {"peers": ["far"]}, FAR | {"peers": [], "listener_port": 27199}]]
INGRESS = """
    WITH node AS (
        INSERT INTO main_instance (hostname, uuid, node_type, node_state, enabled, managed)
        VALUES ('hop', '', 'hop', 'ready', true, true), ('task-pod', '', 'control', 'ready', true, true) RETURNING *
    )
    INSERT INTO main_receptoraddress
        (address, port, protocol, websocket_path, is_internal, canonical, peers_from_control_nodes, instance_id)
    SELECT address, 443, 'ws', '', inside, inside, inside, id
    FROM node, (VALUES ('hop', true), ('hop.example.org', false)) AS a (address, inside) WHERE node_type = 'hop'
"""


def peers(awx_api, name):
    return [awx_api.get(f"receptor_addresses/{pk}/")["address"] for pk in awx_api.one("instances", name)["peers"]]


def test_nodes_and_groups_are_made_once(cluster, db, awx_api):
    db.sql(INGRESS)
    hop = resource("AWXMeshIngress", "hop", deployment_name="demo", external_hostname="hop.example.org")
    mesh = content(
        instances=[FAR | {"peers": ["relay", "hop"], "capacity_adjustment": 0.5}, RELAY],
        instance_groups=[{"name": "edge", "instances": ["far"]}, {"name": "default", "is_container_group": True}],
        organizations=[OPS | {"instance_groups": ["edge", "default"]}],
    )
    cluster.apply(awx(), hop | {"apiVersion": "awx.ansible.com/v1alpha1"}, mesh)

    log = run_job(cluster).succeeded()

    assert sorted(peers(awx_api, "far")) == ["hop.example.org", "relay"]
    assert awx_api.one("instance_groups", "edge")["policy_instance_list"] == ["far"]
    assert awx_api.names(f"organizations/{awx_api.one('organizations', 'Ops')['id']}/instance_groups") == [
        "edge",
        "default",
    ]
    assert f"[node name=far id={awx_api.one('instances', 'far')['id']} type=execution state=not-installed]" in log
    assert "name=hop" not in log

    awx_api.install("far")
    assert "type=execution state=ready]" in run_job(cluster).succeeded()
    assert awx_api.writes == []


def test_a_ring_is_closed_and_can_be_turned_round(cluster, awx_api):
    for order in ("abca", "acba"):
        ring = [{"hostname": a, "listener_port": 27199, "peers": [b]} for a, b in zip(order, order[1:], strict=False)]

        commit(cluster, instances=ring).succeeded()

        assert [peers(awx_api, name) for name in order[:3]] == [[name] for name in order[1:]]


@pytest.mark.parametrize(
    ("declared", "reason"),
    [
        ({"instances": [{"hostname": "task-pod", "enabled": False}]}, "content can only refer to"),
        ({"instances": [{"hostname": "hop", "state": "absent"}]}, "belongs to AWX itself"),
        ({"instances": [{"hostname": "far", "peers": ["task-pod"]}]}, "no address to connect to"),
        ({"instance_groups": [{"name": "edge", "instances": ["task-pod"]}]}, "runs no jobs"),
        ({"instance_groups": [{"name": "default", "max_forks": 3}]}, "max_forks cannot be set here"),
    ],
)
def test_what_the_awx_resource_owns_is_not_touched(cluster, db, awx_api, declared, reason):
    db.sql(INGRESS)

    ending = commit(cluster, organizations=[], **declared)

    assert (ending.status, awx_api.writes) == (3, [])
    assert reason in ending.log


def test_a_container_group_gets_a_credential_later(cluster, awx_api):
    (row,) = awx_api.get("credential_types/?namespace=kubernetes_bearer_token")["results"]
    login = awx_api.post("credentials/", name="cluster", credential_type=row["id"], user=1, inputs={"host": "h"})
    awx_api.post("instance_groups/", name="pods", is_container_group=True)

    commit(cluster, instance_groups=[{"name": "pods", "credential": "cluster", "is_container_group": True}]).succeeded()

    assert awx_api.one("instance_groups", "pods")["credential"] == login["id"]


@pytest.mark.parametrize("nodes", MESHES)
def test_a_pruned_node_finishes_its_job_and_keeps_its_way_in(cluster, awx_api, nodes):
    commit(cluster, instances=nodes, prune=True).succeeded()
    awx_api.install("relay", "far")
    end_job = awx_api.run_job("instances", awx_api.one("instances", "far")["id"])

    assert "state=draining" in commit(cluster, prune=True).succeeded()
    assert [awx_api.one("instances", name)["node_state"] for name in ("relay", "far")] == ["ready", "deprovisioning"]
    run_job(cluster).succeeded()
    assert awx_api.writes == []

    end_job()
    run_job(cluster).succeeded()
    assert awx_api.names("instances") == []


def test_no_node_goes_while_the_way_of_a_job_is_unknown(cluster, awx_api):
    commit(cluster, instances=[RELAY, FAR | {"listener_port": 27199}], prune=True).succeeded()
    awx_api.install("relay", "far")
    commit(cluster, instances=MESHES[1], prune=True).succeeded()
    awx_api.run_job("instances", awx_api.one("instances", "far")["id"])

    commit(cluster, prune=True).succeeded()

    assert awx_api.one("instances", "relay")["node_state"] == "ready"


def test_a_node_is_not_removed_while_the_scheduler_may_give_it_a_job(cluster, db, awx_api):
    commit(cluster, instances=[{"hostname": "far"}], prune=True).succeeded()
    waiting = "SELECT 1 FROM pg_locks WHERE NOT granted"
    with db.connect() as scheduler, ThreadPoolExecutor() as pool:
        scheduler.execute("SELECT pg_advisory_lock(%s)", [TASK_MANAGER_LOCK])

        def schedule():
            try:
                deadline = time.monotonic() + 30
                while not scheduler.execute(waiting).fetchall() and time.monotonic() < deadline:
                    threading.Event().wait(0.02)
                awx_api.run_job("instances", awx_api.one("instances", "far")["id"])
            finally:
                scheduler.execute("SELECT pg_advisory_unlock_all()")

        pool.submit(schedule)
        assert "state=draining" in commit(cluster, prune=True).succeeded()


def test_idle_nodes_go_in_one_run(cluster, awx_api):
    commit(cluster, instances=[RELAY, FAR], prune=True).succeeded()
    awx_api.install("relay", "far")

    commit(cluster, prune=True).succeeded()

    assert awx_api.names("instances") == []


def test_a_relay_stays_until_its_successor_is_in_use(cluster, awx_api):
    commit(cluster, instances=[RELAY, FAR], prune=True).succeeded()
    awx_api.install("relay", "far")

    log = commit(cluster, instances=[RELAY | {"hostname": "next"}, FAR | {"peers": ["next"]}], prune=True).succeeded()
    assert 'Kept instance "relay", since deleting it would affect instance "far"' in log

    awx_api.install("next", "far")
    run_job(cluster).succeeded()
    assert awx_api.names("instances") == ["far", "next"]


def test_the_hold_keeps_old_and_new_nodes_off(cluster, db, awx_api):
    on = """
        SELECT hostname FROM main_instance WHERE enabled AND node_type = 'execution'
        UNION SELECT 'link to ' || address FROM main_receptoraddress WHERE peers_from_control_nodes ORDER BY 1
    """
    nodes = [RELAY, FAR | {"enabled": True}]
    commit(cluster, instances=nodes).succeeded()
    back_up(cluster)
    restore(cluster, force_drop_db=True, hold_automation=True).succeeded()
    nodes += [RELAY | {"hostname": "new", "node_type": "execution"}, {"hostname": "off", "enabled": False}]
    seen = []
    for write in range(1, 5):
        awx_api.at_write(write, lambda: seen.extend(db.sql(on)))

    commit(cluster, instances=nodes).succeeded()
    assert (len(awx_api.writes), seen) == (2, [])
    run_job(cluster).succeeded()
    assert awx_api.writes == []

    restore(cluster, force_drop_db=True, hold_automation=False).succeeded()
    assert db.sql(on) == ["far", "link to new", "link to relay", "new"]
