import pytest
import yaml
from awx.main.models import ActivityStream, InstanceGroup, JobLaunchConfig, Organization, UnifiedJob, UnifiedJobTemplate
from cluster import awx
from django.test import override_settings

DEFAULT = {"name": "default", "max_concurrent_jobs": 3, "max_forks": 9}
GPU = {"name": "gpu", "max_forks": 5}

pytestmark = pytest.mark.usefixtures("awx_manage")


def run(cluster, *groups):
    return cluster.apply(awx(container_groups=list(groups))).run("demo-migration")


def names():
    return sorted(InstanceGroup.objects.values_list("name", flat=True))


def group(name):
    return InstanceGroup.objects.get(name=name)


def test_a_group_is_created_and_then_updated_in_place(cluster):
    text = {"note": "a: é 😀 $$ #b\nc\x85", "number": "1.10", "truth": "yes"}
    log = run(cluster, GPU | {"pod": {"metadata": {"annotations": text}}}).succeeded()
    assert "Created the container group gpu" in log
    made = group("gpu")
    assert made.pod_spec_override.startswith("# awx-krm.dev/container-group: gpu\n")
    assert yaml.safe_load(made.pod_spec_override)["metadata"] == {"annotations": text}
    assert (made.is_container_group, made.max_forks) == (True, 5)

    assert "Updated the container group gpu" in run(cluster, {"name": "gpu", "max_concurrent_jobs": 2}).succeeded()
    now = group("gpu")
    assert (now.pk, now.max_forks, now.max_concurrent_jobs) == (made.pk, 0, 2)
    assert "annotations" not in now.pod_spec_override

    assert "container group" not in run(cluster, {"name": "gpu", "max_concurrent_jobs": 2}).succeeded()


def test_ours_go_when_they_leave_the_input_and_others_stay(cluster):
    run(cluster, GPU, {"name": "b"}, {"name": "taken over"}).succeeded()
    InstanceGroup.objects.create(name="theirs")
    InstanceGroup.objects.create(name="a copy", pod_spec_override=group("gpu").pod_spec_override)
    InstanceGroup.objects.filter(name="taken over").update(pod_spec_override="spec: {}")

    run(cluster, GPU).succeeded()
    assert names() == ["a copy", "gpu", "taken over", "theirs"]

    assert "Warning" not in run(cluster).succeeded()
    assert names() == ["a copy", "taken over", "theirs"]


def test_anothers_group_of_the_same_name_fails_the_job_until_it_is_handed_over(cluster):
    run(cluster).succeeded()
    theirs = InstanceGroup.objects.create(name="gpu", pod_spec_override="spec: {}")

    log = run(cluster, GPU, {"name": "other"}).failed()
    assert "`# awx-krm.dev/container-group: gpu`" in log
    assert group("gpu").pod_spec_override == "spec: {}"
    assert "other" in cluster.api.get("configmaps", "demo-state")["data"]["container_groups"]

    theirs.pod_spec_override = "# awx-krm.dev/container-group: gpu\r\nspec: {}"
    theirs.save()
    run(cluster, GPU).succeeded()
    assert (group("gpu").pk, group("gpu").max_forks) == (theirs.pk, 5)


def test_default_is_left_alone_until_it_is_listed_and_goes_back_when_it_leaves(cluster):
    run(cluster).succeeded()
    InstanceGroup.objects.create(name="default", pod_spec_override="spec: {}", max_forks=1)
    run(cluster, GPU).succeeded()
    assert (group("default").pod_spec_override, group("default").max_forks) == ("spec: {}", 1)

    run(cluster, DEFAULT).succeeded()
    assert (group("default").max_concurrent_jobs, group("default").max_forks) == (3, 9)

    run(cluster).succeeded()
    now = group("default")
    assert (now.pod_spec_override, now.max_concurrent_jobs, now.max_forks) == ("", 0, 0)


def test_default_loses_its_limits_also_if_a_new_task_pod_has_written_its_spec_first(cluster):
    run(cluster, DEFAULT).succeeded()
    InstanceGroup.objects.update(pod_spec_override="restricted")

    with override_settings(DEFAULT_EXECUTION_QUEUE_POD_SPEC_OVERRIDE="restricted"):
        run(cluster).succeeded()

    assert (group("default").pod_spec_override, group("default").max_forks) == ("restricted", 0)


def test_a_settings_file_that_would_overwrite_default_is_an_error(cluster):
    with override_settings(DEFAULT_EXECUTION_QUEUE_MAX_FORKS=4):
        assert "each task pod writes over the group default" in run(cluster, DEFAULT).failed()


def test_a_group_that_runs_jobs_is_removed_by_a_later_try(cluster):
    run(cluster, GPU).succeeded()
    UnifiedJob.objects.create(status="running", instance_group=group("gpu"))

    assert "gpu has left the input, but still runs jobs" in run(cluster).failed()
    assert names() == ["gpu"]

    UnifiedJob.objects.update(status="successful")
    run(cluster).succeeded()
    assert names() == []


@pytest.mark.parametrize("model", [UnifiedJobTemplate, Organization])
def test_a_group_stays_while_something_would_send_jobs_to_it(cluster, model):
    run(cluster, GPU, {"name": "unused"}).succeeded()
    user = model.objects.create(name="training")
    user.instance_groups.add(group("gpu"))

    assert f'is still used by {model._meta.verbose_name} "training"' in run(cluster).failed()
    assert names() == ["gpu"]

    user.instance_groups.clear()
    run(cluster).succeeded()
    assert names() == []


@pytest.mark.parametrize("chosen", ["by its template", "at its launch"])
def test_a_group_stays_for_a_job_that_has_yet_to_start_and_not_for_history(cluster, chosen):
    run(cluster, GPU).succeeded()
    ActivityStream.objects.create().instance_group.add(group("gpu"))
    job = UnifiedJob.objects.create(name="queued", status="pending")
    if chosen == "at its launch":
        JobLaunchConfig.objects.create(job=job).instance_groups.add(group("gpu"))
    else:
        UnifiedJob.objects.update(preferred_instance_groups_cache=[group("gpu").pk])

    assert "gpu has left the input, but is still used by" in run(cluster).failed()

    UnifiedJob.objects.update(status="successful")
    run(cluster).succeeded()
    assert names() == []


@pytest.mark.parametrize("namespace", ["the same", "a new one"])
def test_a_group_that_a_restore_brings_stays_until_it_is_clearly_removed(cluster, db, namespace):
    run(cluster, GPU).succeeded()
    db.record("restore/recover")
    if namespace == "a new one":
        cluster.api.delete("configmaps", "demo-state")

    for _ in range(2):
        assert "gpu is not in the input, and is kept" in run(cluster).succeeded()
    assert names() == ["gpu"]

    run(cluster, GPU).succeeded()
    run(cluster).succeeded()
    assert names() == []
