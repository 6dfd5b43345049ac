import ast
import graphlib
import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import awx_krm
import pytest
import yaml
from cluster import awx
from helpers import nightly, recovery

S3 = {"bucket": "backups"}
RELEASED_OUTPUT = Path(__file__).parents[2] / "e2e/testdata/0.2.0/output.yaml"


def imports_of(source):
    """The modules of ours that the source imports, also inside functions."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom) and node.level:
            yield from [node.module] if node.module else [alias.name for alias in node.names]


def without_type_imports(source):
    return re.sub(r"(?m)^if TYPE_CHECKING:\n(    .*\n)+", "", source)


def test_there_is_no_import_cycle():
    graph = {file.stem: set(imports_of(file.read_text())) for file in Path(awx_krm.__path__[0]).glob("*.py")}

    assert "bootstrap" in graph["migrate"], "an import inside a function counts"
    graphlib.TopologicalSorter(graph).prepare()  # raises CycleError


@pytest.mark.parametrize("module", [module.name for module in pkgutil.iter_modules(awx_krm.__path__)])
def test_importing_needs_no_rendered_file(module):
    assert __import__("awx_krm." + module, fromlist=["*"]).__doc__


@pytest.mark.parametrize("move", [{"postgres_upgrade_from": 13}, {"old_postgres_configuration_secret": "old"}])
def test_each_pod_gets_every_module_that_its_modules_import(cluster, move):
    optional = {"monitoring": True, "container_groups": [{"name": "a"}], "previous_secret_key_secret": "old"}
    cluster.apply(awx(**optional, **move), nightly(s3=S3), recovery(s3=S3))
    checked = 0
    for workload in ("demo-secrets", "demo-migration", "demo-postgres-", "demo-task", "nightly", "recover"):
        pod = cluster.pod(workload)
        for volume in pod.spec["volumes"]:
            files = pod.files_of(volume) if "configMap" in volume else {}
            for path in filter(lambda path: path.startswith("awx_krm/") and path.endswith(".py"), files):
                for module in imports_of(without_type_imports(files[path])):
                    assert f"awx_krm/{module}.py" in files, (workload, path)
                    checked += 1
    assert checked


@pytest.mark.parametrize(
    ("workload", "volume", "modules"),
    [("awx-web", "gate", "gate"), ("awx-task", "gate", "gate"), ("awx-task", "task", "drain, task_ready")],
)
def test_a_running_pod_of_0_2_0_can_load_the_new_scripts(cluster, tmp_path, workload, volume, modules):
    """It sees the new ConfigMap, but only the keys that it mounts."""
    released = yaml.load_all(RELEASED_OUTPUT.read_text(), yaml.CSafeLoader)
    (pod,) = (item["spec"]["template"]["spec"] for item in released if item["metadata"]["name"] == workload)
    (items,) = (item["configMap"]["items"] for item in pod["volumes"] if item["name"] == "awx-krm-" + volume)
    scripts = cluster.apply(awx()).api.get("configmaps", "demo-scripts")["data"]
    mount = tmp_path / "mount"
    (mount / "awx_krm").mkdir(parents=True)
    for item in items:
        (mount / item["path"]).write_text(scripts[item["key"]])

    path = f"{mount}:{Path(__file__).parents[2] / 'e2e/doubles'}"
    subprocess.run([sys.executable, "-P", "-c", f"from awx_krm import {modules}"], env={"PYTHONPATH": path}, check=True)


def test_the_launcher_passes_the_stage_and_hides_it_from_awx(cluster):
    pod = cluster.apply(awx()).pod("demo-secrets")
    pod.mount(pod.containers["secrets"])
    pod.path("/opt/awx-krm/awx_krm/echo.py").write_text("import sys\ndef main(stage): print(stage, sys.argv[1:])")

    assert subprocess.check_output([sys.executable, pod.path("/opt/awx-krm"), "echo", "migrate"]) == b"migrate []\n"
