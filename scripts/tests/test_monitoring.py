import pytest
from awx.main import models as awx_models
from cluster import awx
from django.contrib.auth.models import User
from django.db import models
from helpers import recovery

TOKEN, OTHER = "a" * 32, "b" * 32

pytestmark = pytest.mark.usefixtures("awx_manage")


class Token(models.Model):
    """What the script uses of AWX's OAuth2AccessToken."""

    user = models.ForeignKey(User, models.DO_NOTHING)
    token = models.TextField()
    scope = models.TextField()
    expires = models.DateTimeField()

    class Meta:
        app_label, db_table, managed = "monitoring", "token", False


@pytest.fixture(autouse=True)
def auditors(cluster, db, monkeypatch):
    """Gives the double tokens and auditors."""
    db.sql("""CREATE TABLE token (id serial, user_id int REFERENCES auth_user ON DELETE CASCADE,
              token text UNIQUE, scope text, expires timestamptz)""")
    names = set()
    role = property(fset=lambda user, wanted: wanted and names.add(user.username))
    monkeypatch.setattr(User, "is_system_auditor", role, raising=False)
    monkeypatch.setattr(awx_models, "OAuth2AccessToken", Token, raising=False)
    return names


def run(cluster, token=TOKEN, monitoring=True):
    cluster.set_secret("demo-monitoring-token", token=token)
    return cluster.apply(awx(monitoring=monitoring)).run("demo-migration").succeeded()


def logins():
    return list(Token.objects.values_list("user__username", "token", "scope"))


@pytest.mark.parametrize("others", [[], [recovery()]], ids=["install", "restore"])
def test_the_token_is_made_once(cluster, others):
    cluster.apply(awx(monitoring=True), *others).run("demo-secrets").succeeded()
    first = cluster.secret("demo-monitoring-token")
    cluster.run("demo-secrets").succeeded()

    assert len(first["token"]) == 32
    assert cluster.secret("demo-monitoring-token") == first


def test_an_auditor_without_a_password_has_only_the_secrets_token(cluster, auditors):
    run(cluster)
    run(cluster, OTHER + "\n")

    user = User.objects.get(username="awx-krm-monitoring")
    assert not user.has_usable_password() and not user.is_superuser
    assert auditors == {user.username}
    assert logins() == [(user.username, OTHER, "read")]


def test_turning_it_off_removes_the_login(cluster):
    run(cluster)
    run(cluster, monitoring=False)

    assert [user.username for user in User.objects.all()] == ["admin"]
    assert not logins()


def test_another_user_of_that_name_is_left_alone(cluster, auditors):
    User.objects.create_user("awx-krm-monitoring", password="theirs")

    assert "another user named" in run(cluster)
    run(cluster, monitoring=False)
    assert User.objects.get(username="awx-krm-monitoring").check_password("theirs")
    assert not auditors and not logins()


def test_a_token_from_awx_stays_its_owners(cluster):
    run(cluster)
    Token.objects.create(user=User.objects.create_user("ann"), token=OTHER, scope="write")
    run(cluster, OTHER)

    assert logins() == [("ann", OTHER, "write")]


@pytest.mark.parametrize("token", ["", "short", TOKEN + " " + TOKEN, TOKEN * 9])
def test_an_unfit_token_does_not_keep_awx_down(cluster, token):
    assert "must be 20 to 255" in run(cluster, token)
    assert not logins()


def test_a_build_without_tokens_still_starts(cluster, monkeypatch):
    monkeypatch.delattr(awx_models, "OAuth2AccessToken")

    assert "has no tokens" in run(cluster)
