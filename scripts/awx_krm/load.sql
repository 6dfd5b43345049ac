-- Replaces the contents of the schema public, all or nothing, in many small transactions.
--
-- A dump names that schema. So the new tables grow in awx_krm_new, which takes the name public
-- only inside each transaction of the load: other sessions see the old data until the commit.
--
-- That takes a schema that is wholly ours, which it is not before PostgreSQL 15, or with an
-- extension in it. Then the old tables wait in awx_krm_aside, and the gate keeps AWX out.
--
-- The schemas that exist say how far a load has got, so every procedure can be run again:
--   awx_krm_new     the new tables
--   awx_krm_moving  some of the old tables; the rest are in public
--   awx_krm_aside   all of the old tables; public has the new ones
--   awx_krm_trash   tables to drop

CREATE SCHEMA IF NOT EXISTS awx_krm;

CREATE TABLE IF NOT EXISTS awx_krm.completed_steps (
    name text PRIMARY KEY,
    completed timestamptz NOT NULL DEFAULT now()
);

-- The step whose load is whole and awaits its commit.
CREATE TABLE IF NOT EXISTS awx_krm.loaded (step text PRIMARY KEY);

-- What we own in a schema, but for what goes with a table or an extension. Partitions
-- come first, since dropping their parent would lock them all.
CREATE OR REPLACE FUNCTION awx_krm.contents(schema_name text) RETURNS TABLE (catalog oid, id oid)
LANGUAGE sql AS $body$
    SELECT d.classid, d.objid
    FROM pg_depend d
    LEFT JOIN pg_class c ON (d.classid, d.objid) = (c.tableoid, c.oid)
    LEFT JOIN pg_proc p ON (d.classid, d.objid) = (p.tableoid, p.oid)
    LEFT JOIN pg_type t ON (d.classid, d.objid) = (t.tableoid, t.oid)
    WHERE d.refclassid = 'pg_namespace'::regclass AND d.refobjid = to_regnamespace(schema_name)
        AND pg_has_role(coalesce(c.relowner, p.proowner, t.typowner), 'USAGE')
        AND NOT EXISTS (
            SELECT FROM pg_depend part
            WHERE (part.classid, part.objid, part.objsubid) = (d.classid, d.objid, 0)
                AND (part.deptype IN ('e', 'i') OR part.deptype = 'a' AND c.relkind = 'S')
        )
    ORDER BY c.relispartition IS NOT TRUE, d.objid DESC
$body$;

-- Runs a command, which gets the kind and the name, on each of those in a transaction of its own.
CREATE OR REPLACE PROCEDURE awx_krm.for_each(schema_name text, command text)
LANGUAGE plpgsql AS $body$
DECLARE
    item record;
BEGIN
    FOR item IN SELECT * FROM awx_krm.contents(schema_name) LOOP
        -- An earlier DROP may have taken it along.
        CONTINUE WHEN NOT EXISTS (SELECT FROM pg_depend WHERE classid = item.catalog AND objid = item.id);
        EXECUTE (SELECT format(command, type, identity) FROM pg_identify_object(item.catalog, item.id, 0));
        COMMIT;
    END LOOP;
END
$body$;

CREATE OR REPLACE PROCEDURE awx_krm.empty_trash()
LANGUAGE plpgsql AS $body$
BEGIN
    CALL awx_krm.for_each('awx_krm_trash', 'DROP %s %s CASCADE');
    IF to_regnamespace('awx_krm_trash') IS NOT NULL THEN
        DROP SCHEMA awx_krm_trash CASCADE;
    END IF;
END
$body$;

-- Clears away a load that was not committed.
CREATE OR REPLACE PROCEDURE awx_krm.undo_load()
LANGUAGE plpgsql AS $body$
BEGIN
    DELETE FROM awx_krm.loaded;
    CALL awx_krm.empty_trash();
    IF to_regnamespace('awx_krm_new') IS NOT NULL THEN
        ALTER SCHEMA awx_krm_new RENAME TO awx_krm_trash;
        CALL awx_krm.empty_trash();
    END IF;
    IF to_regnamespace('awx_krm_aside') IS NOT NULL THEN
        CALL awx_krm.for_each('public', 'DROP %s %s CASCADE');
        ALTER SCHEMA awx_krm_aside RENAME TO awx_krm_moving;
    END IF;
    IF to_regnamespace('awx_krm_moving') IS NOT NULL THEN
        CALL awx_krm.for_each('awx_krm_moving', 'ALTER %s %s SET SCHEMA public');
        DROP SCHEMA awx_krm_moving;
    END IF;
END
$body$;

CREATE OR REPLACE PROCEDURE awx_krm.begin_load()
LANGUAGE plpgsql AS $body$
DECLARE
    old pg_namespace;
    right_given record;
BEGIN
    CALL awx_krm.undo_load();
    SELECT * INTO old FROM pg_namespace WHERE nspname = 'public';
    IF pg_has_role(old.nspowner, 'USAGE') AND NOT EXISTS (
        SELECT FROM pg_depend d LEFT JOIN pg_class c ON (d.classid, d.objid) = (c.tableoid, c.oid)
        WHERE d.refclassid = 'pg_namespace'::regclass AND d.refobjid = old.oid
            AND pg_has_role(c.relowner, 'USAGE') IS NOT TRUE
    ) THEN
        EXECUTE format('CREATE SCHEMA awx_krm_new AUTHORIZATION %s', old.nspowner::regrole);
        EXECUTE format('COMMENT ON SCHEMA awx_krm_new IS %L', obj_description(old.oid, 'pg_namespace'));
        FOR right_given IN SELECT * FROM aclexplode(old.nspacl) LOOP
            EXECUTE format('GRANT %s ON SCHEMA awx_krm_new TO %s', right_given.privilege_type,
                CASE right_given.grantee WHEN 0 THEN 'PUBLIC' ELSE right_given.grantee::regrole::text END);
        END LOOP;
    ELSE
        CREATE SCHEMA awx_krm_moving;
        CALL awx_krm.for_each('public', 'ALTER %s %s SET SCHEMA awx_krm_moving');
        ALTER SCHEMA awx_krm_moving RENAME TO awx_krm_aside;
    END IF;
END
$body$;

CREATE OR REPLACE PROCEDURE awx_krm.trade_places()
LANGUAGE plpgsql AS $body$
BEGIN
    IF to_regnamespace('awx_krm_new') IS NOT NULL THEN
        ALTER SCHEMA public RENAME TO awx_krm_trash;
        ALTER SCHEMA awx_krm_new RENAME TO public;
        ALTER SCHEMA awx_krm_trash RENAME TO awx_krm_new;
    END IF;
END
$body$;

CREATE OR REPLACE PROCEDURE awx_krm.end_load(step text)
LANGUAGE sql AS $body$
    INSERT INTO awx_krm.loaded VALUES (step)
$body$;

-- Makes the new tables the data, and records the step, in one transaction.
CREATE OR REPLACE PROCEDURE awx_krm.commit_load(loaded_step text)
LANGUAGE plpgsql AS $body$
BEGIN
    DELETE FROM awx_krm.loaded WHERE step = loaded_step;
    IF NOT FOUND THEN
        RAISE 'another Job has undone this load';
    END IF;
    IF to_regnamespace('awx_krm_new') IS NOT NULL THEN
        CALL awx_krm.trade_places();
        ALTER SCHEMA awx_krm_new RENAME TO awx_krm_trash;
    ELSE
        ALTER SCHEMA awx_krm_aside RENAME TO awx_krm_trash;
    END IF;
    INSERT INTO awx_krm.completed_steps (name) VALUES (loaded_step);
END
$body$;
