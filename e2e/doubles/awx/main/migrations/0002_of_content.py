from django.db import migrations

from awx.api.schema import LINKS

SQL = """
CREATE TABLE double_object (type text, id serial, fields jsonb NOT NULL, PRIMARY KEY (type, id));
CREATE TABLE double_link (id serial, name text NOT NULL, owner integer NOT NULL, member integer NOT NULL);
CREATE TABLE main_oauth2accesstoken (
    id bigserial PRIMARY KEY, token varchar(255) NOT NULL, scope text NOT NULL, description text NOT NULL,
    expires timestamptz NOT NULL, created timestamptz NOT NULL, updated timestamptz NOT NULL,
    modified timestamptz NOT NULL, last_used timestamptz, application_id bigint,
    user_id integer REFERENCES auth_user ON DELETE CASCADE
);
CREATE TABLE main_profile (
    id serial, created timestamptz NOT NULL, modified timestamptz NOT NULL, ldap_dn text NOT NULL,
    user_id integer NOT NULL UNIQUE
);
CREATE TABLE main_notificationtemplate (id integer PRIMARY KEY, notification_configuration jsonb NOT NULL);
CREATE TABLE main_jobtemplate (unifiedjobtemplate_ptr_id integer PRIMARY KEY, survey_spec jsonb NOT NULL);
CREATE TABLE main_workflowjobtemplate (unifiedjobtemplate_ptr_id integer PRIMARY KEY, survey_spec jsonb NOT NULL);
CREATE TABLE main_workflowjobtemplatenode (id integer PRIMARY KEY, extra_data text NOT NULL);
ALTER TABLE main_schedule ADD extra_data text NOT NULL DEFAULT '{}';
ALTER TABLE conf_setting ADD user_id integer;
ALTER TABLE main_credentialtype ALTER namespace DROP NOT NULL;
CREATE VIEW main_host AS
    SELECT id, name, description, enabled, instance_id, variables, inventory AS inventory_id
    FROM double_object, jsonb_to_record(fields)
        AS host (name text, description text, enabled boolean, instance_id text, variables text, inventory integer)
    WHERE type = 'hosts';
"""
VIEWS = {
    f"CREATE VIEW {table} AS SELECT id, {columns} FROM double_link WHERE name = '{table}'"
    for _, table, columns in LINKS.values()
    if columns
}


class Migration(migrations.Migration):
    dependencies = (("main", "0002_limits_of_groups"), ("auth", "0012_alter_user_first_name_max_length"))
    operations = (migrations.RunSQL([SQL, *sorted(VIEWS)]),)
