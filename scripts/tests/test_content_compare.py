"""What is sent for a field, given what AWX has, and what is hidden in AWX's answers."""

import pytest
from awx_krm.content_compare import NOTHING, change
from awx_krm.content_items import Failure
from awx_krm.content_secrets import KEEP, MARK, Secrets, Stored

INPUTS, OPTIONS = ("credentials", "inputs"), ("notification_templates", "notification_configuration")
MESSAGES, SURVEY = ("notification_templates", "messages"), ("job_templates", "survey_spec")
VARIABLES = ("hosts", "variables")
PASSWORD = {"variable": "a", "type": "password"}
CHOICE = {"variable": "b", "type": "multiselect"}
LONG = "".join(map(str, range(1000, 1050)))


def survey(*questions):
    return {"name": "", "description": "", "spec": list(questions)}


CASES = {
    "a blank keeps a secret": (INPUTS, {"password": ""}, {"password": Stored("x")}, NOTHING),
    "a blank empties another input": (INPUTS, {"username": ""}, {"username": "ann"}, {"username": ""}),
    "a stored secret is not sent back": (INPUTS, {"a": "b"}, {"key": Stored("x")}, {"a": "b", "key": KEEP}),
    "a secret under another key is replaced": (INPUTS, {"key": "x"}, {"key": Stored(KEEP)}, {"key": "x"}),
    "defaults stay": (OPTIONS, {"url": "u"}, {"url": "u", "http_method": "POST"}, NOTHING),
    "a header stays without its key": (OPTIONS, {"headers": {"a": KEEP}}, {"headers": {"a": "x"}}, NOTHING),
    "headers are exact": (OPTIONS, {"headers": {}}, {"headers": {"a": "x"}}, {"headers": {}}),
    "a new notification gets an empty token": (OPTIONS, {"token": KEEP}, NOTHING, {"token": ""}),
    "other messages stay": (MESSAGES, {"error": {"body": "b"}}, {"error": {"body": "b", "message": "m"}}, NOTHING),
    "a default stays": (SURVEY, survey(PASSWORD), survey(PASSWORD | {"default": Stored("x")}), NOTHING),
    "questions are exact": (SURVEY, survey(CHOICE), survey(PASSWORD, CHOICE), survey(CHOICE)),
    "choices are lines": (SURVEY, survey(CHOICE | {"choices": ["a"]}), survey(CHOICE | {"choices": "a\n"}), NOTHING),
    "a survey goes": (SURVEY, {}, survey(CHOICE), {}),
    "layout is no change": (VARIABLES, "# Why\na: [1]", '{"a": [1]}', NOTHING),
    "no variables are none": (VARIABLES, {}, "---", NOTHING),
    "a text is not a number": (VARIABLES, {"a": "1"}, "a: 1", "a: '1'\n"),
    "a variable stays without its key": (VARIABLES, {"a": KEEP, "b": 2}, "a: x", "a: x\nb: 2\n"),
    "an empty limit is not none": (("schedules", "limit"), "", None, ""),
    "a filter is unquoted": (("inventories", "host_filter"), "name=%22a%22", 'name="a"', NOTHING),
}


@pytest.mark.parametrize(("field", "wanted", "present", "sent"), CASES.values(), ids=CASES)
def test_what_is_sent(field, wanted, present, sent):
    assert change(*field, wanted, present) == sent


def read(folder, value):
    (folder / "login").mkdir()
    (folder / "login/key").write_bytes(value)
    secrets = Secrets(folder)
    secrets.resolve({MARK: [{"name": "login", "key": "key"}]})
    return secrets


@pytest.mark.parametrize(
    ("value", "quoted"), [(LONG, LONG[:100]), ("pin\n", "pin"), ("a\\b'\"c\nd", r"a\\b\'" + r'"c\nd'), ("a/b", "a%2Fb")]
)
def test_a_secret_is_hidden_however_awx_quotes_it(tmp_path, value, quoted):
    assert read(tmp_path, value.encode()).redact(f"Invalid: {quoted}...") == "Invalid: (hidden)..."


@pytest.mark.parametrize(("value", "words"), [(b"", "empty"), (b"\xff", "UTF-8"), (b"ENC[AES256_GCM,data:", "SOPS")])
def test_an_unusable_secret_is_not_written(tmp_path, value, words):
    with pytest.raises(Failure, match=words):
        read(tmp_path, value)
