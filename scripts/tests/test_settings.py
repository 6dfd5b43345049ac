"""The rendered settings, loaded in the two ways that builds of AWX have."""

import copy
import re
import sys
from types import SimpleNamespace

import pytest
from cluster import awx

RELEASE = {}
OTHER_BUILD = {"image": "mirror.test/automation@sha256:" + "0" * 64}
DEFAULTS = {"DATABASES": {}, "MIDDLEWARE": ["default"]}
LDAP = SimpleNamespace(OPT_X_TLS_CACERTFILE=1, OPT_X_TLS_REQUIRE_CERT=2, SCOPE_SUBTREE=3)


def in_one_scope(settings_py, conf_d):
    """As AWX's releases and Ascender do."""
    scope = copy.deepcopy(DEFAULTS)
    for file in [settings_py, *conf_d]:
        exec(file.read_text(), scope)
    return scope


def each_in_its_own_scope(settings_py, conf_d):
    """As AWX's development branch does: settings.py comes last, and only upper-case names are passed on."""
    settings = copy.deepcopy(DEFAULTS)
    for file in [*conf_d, settings_py]:
        scope = dict(settings)
        exec(file.read_text(), scope)
        settings = {name: value for name, value in scope.items() if name.isupper()}
    return settings


@pytest.fixture
def load(cluster, monkeypatch):
    def load(loader, users_file="", ldap=None, **spec):
        monkeypatch.setitem(sys.modules, "ldap", ldap)
        cluster.set_secret("mine", **{"a.py": users_file, "ldap-ca.crt": "authority"})
        cluster.apply(awx(extra_settings_files={"secrets": [{"name": "mine", "key": "a.py"}]}, **spec))
        pod = cluster.pod("demo-web")
        container = pod.containers["demo-web"]
        folders = ("/etc/tower", "/etc/awx-krm")
        pod.mount({"volumeMounts": [m for m in container["volumeMounts"] if m["mountPath"].startswith(folders)]})
        for file in pod.path("/etc/tower").rglob("*.py"):
            file.write_text(file.read_text().replace('"/etc/', f'"{pod.root}/etc/'))
        variables = {variable["name"]: variable.get("value") for variable in container["env"]}
        conf_d = pod.path(variables.get("AWX_SETTINGS_DIR", "/etc/tower/conf.d"))
        return loader(pod.path("/etc/tower/settings.py"), sorted(conf_d.glob("*.py")))

    return load


builds = pytest.mark.parametrize(
    ("loader", "image"), [(in_one_scope, RELEASE), (in_one_scope, OTHER_BUILD), (each_in_its_own_scope, OTHER_BUILD)]
)


@builds
def test_the_users_file_beats_extra_settings_which_beat_ours(load, loader, image):
    extra = [{"setting": "EMAIL_PORT", "value": 1}, {"setting": "EMAIL_HOST", "value": "'extra'"}]

    settings = load(loader, "EMAIL_HOST = 'file'\nALLOWED_HOSTS = ['file']", extra_settings=extra, **image)

    assert (settings["EMAIL_PORT"], settings["EMAIL_HOST"], settings["ALLOWED_HOSTS"]) == (1, "file", ["file"])
    assert (settings["SECRET_KEY"], settings["DATABASES"]["default"]["USER"]) == (b"the-key", "awx")


@builds
@pytest.mark.parametrize("ldap", [LDAP, None])
def test_the_authority_for_ldap_is_set_where_there_is_ldap(load, loader, image, ldap):
    settings = load(loader, ldap=ldap, ldap_cacert_secret="mine", **image)

    assert bool(settings.get("AUTH_LDAP_GLOBAL_OPTIONS")) == bool(ldap)


def test_extra_settings_have_the_modules_that_the_defaults_of_24_6_1_import(load):
    extra = [{"setting": "MINE", "value": "[ldap.SCOPE_SUBTREE, timedelta(days=1).days, re.escape('.')]"}]

    assert load(each_in_its_own_scope, ldap=LDAP, extra_settings=extra, **OTHER_BUILD)["MINE"] == [3, 1, r"\."]


@builds
def test_the_users_file_runs_once_and_sees_the_names_of_settings_py(load, loader, image):
    users_file = "MIDDLEWARE = MIDDLEWARE + [os.path.basename(PROJECTS_ROOT), EARLIER]"

    settings = load(loader, users_file, extra_settings=[{"setting": "EARLIER", "value": 1}], **image)

    assert settings["MIDDLEWARE"] == ["default", "projects", 1]


QUANTITIES = {
    "1.5Gi": 3 * 2**29,
    ".5Gi": 2**29,
    "+1Gi": 2**30,
    "2000000k": 2 * 10**9,
    "2e9": 2 * 10**9,
    "1E9": 10**9,
    "1288490188800m": 1288490189,
    "2G": 2 * 10**9,
    "8Gi": 2**33,
    "0": None,
}
PROCESSORS = {"1.5": 1.5, "2000m": 2, "1500000u": 1.5, "2000000000n": 2, "0.002k": 2, "2e0": 2, "0m": None}


def as_awx_reads_memory(text):
    """AWX 24.6.1 takes digits and one of these units. Anything else counts as one byte, or raises."""
    number, prefix, binary = re.fullmatch(r"(\d+)(?:([KMGTPE])(i)?)?", text).groups()
    return int(number) * (1024 if binary else 1000) ** ("KMGTPE".index(prefix) + 1 if prefix else 0)


def as_awx_reads_cpu(text):
    return float(text[:-1]) / 1000 if text.endswith("m") else float(text)


@pytest.mark.parametrize("by_flux", [False, True])
@pytest.mark.parametrize(
    ("resource", "setting", "read", "amounts"),
    [
        ("memory", "SYSTEM_TASK_ABS_MEM", as_awx_reads_memory, QUANTITIES),
        ("cpu", "SYSTEM_TASK_ABS_CPU", as_awx_reads_cpu, PROCESSORS),
    ],
)
def test_awx_reads_the_task_limits_as_kubernetes_does(load, by_flux, resource, setting, read, amounts):
    for written, amount in amounts.items():

        def filled_in(settings_py, conf_d, written=written):
            settings_py.write_text(settings_py.read_text().replace("${LIMIT}", written))
            return in_one_scope(settings_py, conf_d)

        limits = {resource: "${LIMIT}" if by_flux else written}
        found = load(filled_in, task_resource_requirements={"limits": limits}).get(setting)

        assert (found and read(found)) == amount, written
