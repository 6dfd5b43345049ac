from django.db import migrations

from awx.main.utils.hold import wait_while_held

SQL = """
CREATE TABLE main_jobevent (
    id bigserial,
    job_created timestamptz NOT NULL DEFAULT now(),
    job_id integer NOT NULL DEFAULT 0,
    counter integer NOT NULL DEFAULT 0,
    event text NOT NULL DEFAULT '',
    uuid text NOT NULL DEFAULT '',
    parent_uuid text NOT NULL DEFAULT '',
    stdout text NOT NULL DEFAULT '',
    PRIMARY KEY (id, job_created)
) PARTITION BY RANGE (job_created);
CREATE INDEX ON main_jobevent (job_id, job_created, counter);
CREATE INDEX ON main_jobevent (job_id, job_created, event);
CREATE INDEX ON main_jobevent (job_id, job_created, uuid);
CREATE INDEX ON main_jobevent (job_id, job_created, parent_uuid);
INSERT INTO main_credentialtype (namespace) VALUES ('ssh'), ('registry'), ('kubernetes_bearer_token');
"""


class Migration(migrations.Migration):
    dependencies = (("main", "0001_initial"),)
    operations = (migrations.RunPython(wait_while_held), migrations.RunSQL(SQL))
