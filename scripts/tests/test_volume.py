"""postgres_volume_size. The API server's own rules for a resize are in e2e/volume_test.go."""

import pytest
from awx_krm import volume
from cluster import awx

NAME = "postgres-15-demo-postgres-15-0"


def put_claim(cluster, request, capacity, *conditions, name=NAME):
    status = {"phase": "Bound", "capacity": {"storage": capacity}, "conditions": [{"type": c} for c in conditions]}
    spec = {"resources": {"requests": {"storage": request}}}
    cluster.api.put("persistentvolumeclaims", {"metadata": {"name": name}, "spec": spec, "status": status})


def request(cluster):
    return cluster.api.get("persistentvolumeclaims", NAME)["spec"]["resources"]["requests"]["storage"]


def grow(cluster, size, **spec):
    return cluster.apply(awx(postgres_volume_size=size, **spec)).run("demo-postgres-volume")


def test_it_waits_for_the_claim_asks_for_the_size_and_ends_when_the_volume_has_it(cluster):
    assert "to get a volume" in grow(cluster, "20Gi").waits()
    put_claim(cluster, "8Gi", "8Gi")
    assert "to grow from 8Gi to 20Gi" in grow(cluster, "20Gi").waits()
    assert request(cluster) == "20Gi"

    cluster.meanwhile = [lambda: put_claim(cluster, "20Gi", "20Gi")]
    assert "has 20Gi" in grow(cluster, "20Gi").succeeded()


def test_a_smaller_size_is_refused(cluster):
    put_claim(cluster, "1Ti", "1Ti")

    assert "cannot shrink. Set it to 1Ti" in grow(cluster, "1000Gi").refused()
    assert request(cluster) == "1Ti"


def test_a_volume_that_is_large_enough_is_left_alone(cluster):
    put_claim(cluster, "8Gi", "100Gi")

    grow(cluster, "20Gi").succeeded()
    assert request(cluster) == "8Gi"


def test_a_request_that_was_never_met_can_be_taken_back(cluster):
    put_claim(cluster, "200Ti", "20Gi")
    grow(cluster, "20Gi").succeeded()

    cluster.meanwhile = [lambda: put_claim(cluster, "100Gi", "20Gi")]  # by a later commit's Job
    grow(cluster, "200Gi").waits()
    assert request(cluster) == "100Gi"
    grow(cluster, "50Gi").waits()
    assert request(cluster) == "50Gi"


def test_while_awx_is_idle_the_file_system_is_not_waited_for(cluster):
    put_claim(cluster, "20Gi", "8Gi", "FileSystemResizePending")

    grow(cluster, "20Gi").waits()
    assert "when PostgreSQL starts" in grow(cluster, "20Gi", idle_deployment=True).succeeded()


def test_an_upgrade_does_not_begin_before_its_new_volume_has_grown(cluster):
    new = "postgres-18-demo-postgres-18-0"
    cluster.apply(awx(postgres_volume_size="20Gi", postgres_major_version=18, postgres_upgrade_from=15))
    put_claim(cluster, "20Gi", "20Gi")
    put_claim(cluster, "8Gi", "8Gi", name=new)
    assert f"{new} to grow" in cluster.run("demo-postgres-upgrade").waits()

    put_claim(cluster, "20Gi", "20Gi", name=new)
    cluster.run("demo-postgres-upgrade", "await-volume").succeeded()


@pytest.mark.parametrize(
    ("quantity", "size"), [("1.5Gi", 3 << 29), ("20G", 20 * 10**9), ("2e3", 2000), ("1E", 10**18), ("3000m", 3)]
)
def test_sizes_are_read_as_kubernetes_writes_them(quantity, size):
    assert volume.amount(quantity) == size
