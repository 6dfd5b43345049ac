import ast
import pkgutil
import subprocess
import sys

import awx_krm
import pytest
from cluster import awx
from helpers import nightly, recovery

S3 = {"bucket": "backups"}


@pytest.mark.parametrize("module", [module.name for module in pkgutil.iter_modules(awx_krm.__path__)])
def test_importing_needs_no_rendered_file(module):
    assert __import__("awx_krm." + module, fromlist=["*"]).__doc__


@pytest.mark.parametrize("move", [{"postgres_upgrade_from": 13}, {"old_postgres_configuration_secret": "old"}])
def test_each_pod_gets_every_module_that_its_modules_import(cluster, move):
    optional = {"monitoring": True, "container_groups": [{"name": "a"}]}
    cluster.apply(awx(**optional, **move), nightly(s3=S3), recovery(s3=S3))
    checked = 0
    for workload in ("demo-secrets", "demo-migration", "demo-postgres-", "demo-task", "nightly", "recover"):
        pod = cluster.pod(workload)
        for volume in pod.spec["volumes"]:
            files = pod.files_of(volume) if "configMap" in volume else {}
            for path in filter(lambda path: path.startswith("awx_krm/") and path.endswith(".py"), files):
                for node in ast.walk(ast.parse(files[path])):
                    if isinstance(node, ast.ImportFrom) and node.level:
                        modules = [node.module] if node.module else [alias.name for alias in node.names]
                        assert {f"awx_krm/{module}.py" for module in modules} <= files.keys(), (workload, path)
                        checked += 1
    assert checked


def test_the_launcher_passes_the_stage_and_hides_it_from_awx(cluster):
    pod = cluster.apply(awx()).pod("demo-secrets")
    pod.mount(pod.containers["secrets"])
    pod.path("/opt/awx-krm/awx_krm/echo.py").write_text("import sys\ndef main(stage): print(stage, sys.argv[1:])")

    assert subprocess.check_output([sys.executable, pod.path("/opt/awx-krm"), "echo", "migrate"]) == b"migrate []\n"
