"""The search for stored secrets, and their encryption under another key."""

import json

import pytest
from awx.main.utils.encryption import decrypt_value, get_encryption_key
from awx_krm import evidence, rekey
from helpers import encrypted

# As AWX has them: the table, its key, the column and its type, the text around a value, and what goes into its key.
PLACES = [
    ("main_credential", "id", "inputs", "jsonb", '{"user": "me", "vault_password": "%s"}', "vault_password", 7),
    ("conf_setting", "id", "value", "jsonb", '"%s"', "value", 7),
    ("main_notificationtemplate", "id", "configuration", "jsonb", '{"token": "%s"}', "configuration", 7),
    ("main_oauth2application", "id", "client_secret", "varchar(200)", "%s", "value", None),
    ("main_unifiedjob", "id", "start_args", "text", "%s", "start_args", 7),
    ("main_job", "unifiedjob_ptr_id", "extra_vars", "text", '{"é":  "%s", "b": "100%%"}', "value", None),
    ("main_jobtemplate", "template_ptr_id", "survey_spec", "jsonb", '{"spec": [{"default": "%s"}]}', "value", None),
    ("main_schedule", "id", "extra_data", "json", '{"answer": "%s"}', "value", None),
    ("dab_authenticator", "id", "configuration", "jsonb", '{"SECRET": "%s"}', "", None),
    ('"Odd name"', "id", '"a list"', "text[]", "{%s}", "value", None),
]


@pytest.fixture
def change(new_db):
    with new_db.connect() as connection:
        yield rekey.Rekey(evidence.Database(connection), "public", b"old", b"new")


def plain(text, key, field, pk):
    return [decrypt_value(get_encryption_key(field, pk, key), value) for value in evidence.CIPHERTEXT.findall(text)]


@pytest.mark.parametrize(("table", "pk_column", "column", "kind", "text", "field", "pk"), PLACES)
def test_a_value_is_found_wherever_it_is(new_db, change, table, pk_column, column, kind, text, field, pk):
    new_db.sql(f"CREATE TABLE {table} ({pk_column} int PRIMARY KEY, {column} {kind})")
    new_db.sql(f"INSERT INTO {table} VALUES (7, %s), (8, NULL)", text % encrypted("old", field, pk))

    assert change.run() == rekey.Census(old=0, new=1)

    (stored,) = new_db.sql(f"SELECT {column}::text FROM {table} WHERE {pk_column} = 7")
    assert plain(stored, "new", field, pk) == ["hunter2"]
    assert evidence.CIPHERTEXT.sub("x", stored) == text % "x"


def test_many_rows_and_columns_and_a_table_without_a_key(new_db, change):
    value, rows = encrypted("old", "value", None), 2 * rekey.ROWS_AT_ONCE + 1
    new_db.sql("CREATE TABLE many (id int PRIMARY KEY, a text, b text); CREATE TABLE keyless (a text)")
    new_db.sql("INSERT INTO many SELECT generate_series(1, %s), %s, %s", rows, value, json.dumps([value, value]))
    new_db.sql("INSERT INTO keyless VALUES (%s)", value)

    assert change.run() == rekey.Census(old=0, new=3 * rows + 1)


def test_what_neither_key_opens_stays_and_is_counted(new_db, change, capsys):
    values = [
        encrypted("new", "value", None),
        encrypted("older", "value", None),
        "$encrypted$AESCBC$abc",
        "$encrypted$",
    ]
    new_db.sql("CREATE TABLE t (id serial PRIMARY KEY, a text)")
    new_db.sql("INSERT INTO t (a) SELECT unnest(%s::text[])", values)

    change.run()

    assert new_db.sql("SELECT a FROM t ORDER BY id") == values
    assert "stay as they are: 2 in t.a." in capsys.readouterr().out


def test_one_value_that_is_left_undoes_all(new_db, change):
    value = encrypted("old", "value", None)
    new_db.sql("CREATE TABLE a (id serial PRIMARY KEY, a text); CREATE TABLE b (LIKE a INCLUDING ALL)")
    for table in "ab":
        new_db.sql(f"INSERT INTO {table} (a) VALUES (%s)", value)
    new_db.sql("CREATE RULE frozen AS ON UPDATE TO b DO INSTEAD NOTHING")

    with pytest.raises(SystemExit, match="1 stored secrets would stay under the old key"):
        change.run()

    assert new_db.sql("SELECT a FROM a") == [value]
