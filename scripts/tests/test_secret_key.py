import json

import pytest
from awx_krm import evidence, secret_key
from awx_krm.evidence import StoredSecret
from helpers import encrypted

ROWS = {
    "main_credential": ("inputs", json.dumps({"port": 22, "ssh_key_data": encrypted("key", "ssh_key_data", 7)})),
    "conf_setting": ("value", json.dumps(encrypted("key", "value", 7))),
    "main_notificationtemplate": (
        "notification_configuration",
        json.dumps({"token": encrypted("key", "notification_configuration", 7)}),
    ),
    "main_oauth2application": ("client_secret", encrypted("key", "value", None)),
}


@pytest.mark.parametrize("table", ROWS)
def test_each_place_where_awx_stores_secrets_tells_the_keys_apart(new_db, table):
    column, text = ROWS[table]
    new_db.sql(f"CREATE TABLE {table} AS SELECT 7 AS id, %s::text AS {column}", text)

    with new_db.connect() as connection:
        stored = evidence.Database(connection).stored_secrets()

    assert (secret_key.opens(b"key", stored), secret_key.opens(b"other", stored)) == (True, False)


def test_no_stored_secret_or_a_damaged_one_says_nothing(new_db):
    with new_db.connect() as connection:
        assert secret_key.opens(b"key", evidence.Database(connection).stored_secrets()) is None
    assert secret_key.opens(b"key", [StoredSecret("value", 1, "$encrypted$AESCBC$abc")]) is None
