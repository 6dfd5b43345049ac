"""Shows that the check fails on wrong output, for each way in which it reads an object."""

import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
CASE = HERE / "cases/minimal"


@pytest.fixture(scope="module")
def rendered() -> str:
    return subprocess.check_output([HERE.parents[1] / "bin/awx-krm", "render", CASE / "input.yaml"], text=True)


def check(output: str, folder: Path) -> subprocess.CompletedProcess[str]:
    (folder / "output.yaml").write_text(output)
    command = [sys.executable, str(HERE / "check.py"), "--render", "sh -c 'cat output.yaml'", "--show=999", str(CASE)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_the_right_output_passes(rendered: str, tmp_path: Path) -> None:
    done = check(rendered, tmp_path)

    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("right", "wrong", "fact"),
    [
        ("kind: StatefulSet", "kind: DaemonSet", "all StatefulSet"),
        ("targetPort: 8052", "targetPort: 8053", "Service/awx-service spec"),
        ("redis:7", "redis:6", "redis: image"),
        ("mountPath: /var/run/redis", "mountPath: /run/redis", "mount /var/run/redis"),
        ("IS_K8S = True", "IS_K8S = False", "setting IS_K8S"),
        ("IS_K8S = True", "IS_K8S = unknown", "setting (error): NameError"),
        ("server 127.0.0.1:8050", "server 127.0.0.1:8059", "nginx sends /api/v2/ping/"),
        ("unixsocketperm 777", "unixsocketperm 700", "redis unixsocketperm"),
        ("worktype: local", "worktype: other", "receptor work-command local"),
    ],
)
def test_a_wrong_output_fails(rendered: str, tmp_path: Path, right: str, wrong: str, fact: str) -> None:
    assert right in rendered

    done = check(rendered.replace(right, wrong), tmp_path)

    assert done.returncode == 1
    assert fact in done.stdout
