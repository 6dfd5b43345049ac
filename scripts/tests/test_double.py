"""The double answers as AWX's own code did when e2e/doubles/recording was made."""

import pytest
from awx.api.schema import CATALOG
from awx_api import PASSWORD
from django.test import override_settings
from recording import conversation


@override_settings(SCHEDULE_MAX_JOBS=11)
def test_every_answer_is_the_recorded_one(db, awx_api):
    db.sql("DELETE FROM main_credential; DELETE FROM main_organization")
    awx_api.repositories["git://git.invalid/site-missing"] = None
    player = conversation.Player(awx_api.url, PASSWORD, "git://git.invalid/site", CATALOG, patience=0)

    differences = [
        f"{line}\n  AWX:    {recorded['AWX']}\n  double: {answer}"
        for line, recorded in conversation.read()
        if conversation.is_request(line) and (answer := player.play(line)) != recorded["AWX"]
    ]

    assert not differences, "\n".join(differences)


@pytest.mark.parametrize("path", ["host_metrics/", "organizations/?colour=red", "organizations/?name__regex=a"])
def test_what_it_does_not_imitate_fails_the_test(awx_api, path):
    with pytest.raises(AssertionError, match="The double lacks"):
        awx_api.get(path)

    assert awx_api.faults.pop()
