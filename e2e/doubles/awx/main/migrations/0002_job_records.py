from django.db import migrations

SQL = """
CREATE TABLE main_projectupdateevent (project_update_id integer, job_created timestamptz);
CREATE TABLE main_inventoryupdateevent (inventory_update_id integer, job_created timestamptz);
CREATE TABLE main_adhoccommandevent (ad_hoc_command_id integer, job_created timestamptz);
CREATE TABLE main_systemjobevent (system_job_id integer, job_created timestamptz);
ALTER TABLE main_unifiedjob
    ADD created timestamptz NOT NULL DEFAULT now(), ADD finished timestamptz, ADD emitted_events integer DEFAULT 0,
    ADD work_unit_id text DEFAULT 'unit'; -- the double's jobs need no time to start
ALTER TABLE main_instance ADD version text NOT NULL DEFAULT '', ADD last_seen timestamptz,
    ADD capacity integer DEFAULT 0, ADD capacity_adjustment numeric DEFAULT 1,
    ADD cpu_capacity integer DEFAULT 8, ADD mem_capacity integer DEFAULT 15;
CREATE TABLE main_schedule (id serial PRIMARY KEY, enabled boolean NOT NULL, next_run timestamptz);
"""


class Migration(migrations.Migration):
    dependencies = (("main", "0002_job_events"),)
    operations = (migrations.RunSQL(SQL),)
