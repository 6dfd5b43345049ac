"""Flux's variables in content."""

import json

from cluster import awx
from content_runs import content, run_job

SHELL = "${STAGE} $${STAGE} $$ ${HOME}"


def test_the_job_fills_in_what_flux_has_and_leaves_shell_text(cluster, awx_api):
    resource = content(organizations=[{"name": "ops-${STAGE}", "description": "${OWNER} ${HOME} $${STAGE}"}])
    resource["spec"] |= {"config_maps": ["files"], "variables": {"stage": "${STAGE}"}}
    teams = {"controller_teams": [{"name": "{{ stage }}", "organization": "ops-{{ stage }}", "description": SHELL}]}
    files = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "files"}, "data": {"a": json.dumps(teams)}}
    cluster.apply(awx(), resource, files)
    config = cluster.api.get("configmaps", "demo-content-job")
    for reference, value in {"${STAGE}": "prod", "${OWNER:=awx-krm-unset}": 'o"brien\\'}.items():
        config["data"]["flux-variables"] = config["data"]["flux-variables"].replace(reference, value)
    cluster.api.put("configmaps", config)

    run_job(cluster).succeeded()

    assert awx_api.one("organizations", "ops-prod")["description"] == 'o"brien\\ ${HOME} ${STAGE}'
    assert awx_api.one("teams", "prod")["description"] == SHELL
