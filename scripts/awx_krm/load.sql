-- Replaces the contents of the schema with AWX's tables, all or nothing, in many small transactions.
--
-- The new tables grow in awx_krm_new, while AWX runs on the old ones. The commit exchanges the two schemas' names.
--
-- That takes a schema that is wholly ours, which public is not before PostgreSQL 15, or with an
-- extension in it. Then the tables are moved one by one, while the gate keeps AWX out.
--
-- The schemas that exist say how far a load has got, so every procedure can be run again:
--   awx_krm_new     the new tables
--   awx_krm_moving  some of the old tables; the rest are in AWX's schema
--   awx_krm_aside   all of the old tables; AWX's schema has only new ones
--   awx_krm_trash   tables to drop

-- AWX's schema. It is fixed here, since whoever undoes a load may have another search path.
DO $outer$ BEGIN
    EXECUTE format('CREATE OR REPLACE FUNCTION awx_krm.home() RETURNS text LANGUAGE sql AS %L',
        format('SELECT %L::text', current_schema()));
END $outer$;

-- The Job whose load is whole and awaits its commit.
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
    WHERE d.refclassid = 'pg_namespace'::regclass AND d.refobjid = to_regnamespace(quote_ident(schema_name))
        AND pg_has_role(coalesce(c.relowner, p.proowner, t.typowner), 'USAGE')
        AND NOT EXISTS (
            SELECT FROM pg_depend part
            WHERE (part.classid, part.objid, part.objsubid) = (d.classid, d.objid, 0)
                AND (part.deptype IN ('e', 'i') OR part.deptype = 'a' AND c.relkind = 'S')
        )
    ORDER BY c.relispartition IS NOT TRUE, d.objid DESC
$body$;

-- Whether a schema can be renamed, and holds nothing but our tables.
CREATE OR REPLACE FUNCTION awx_krm.is_ours(schema_name text) RETURNS boolean
LANGUAGE sql AS $body$
    SELECT pg_has_role(n.nspowner, 'USAGE') AND NOT EXISTS (
        SELECT FROM pg_depend d LEFT JOIN pg_class c ON (d.classid, d.objid) = (c.tableoid, c.oid)
        WHERE d.refclassid = 'pg_namespace'::regclass AND d.refobjid = n.oid
            AND pg_has_role(c.relowner, 'USAGE') IS NOT TRUE
    )
    FROM pg_namespace n WHERE nspname = schema_name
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

CREATE OR REPLACE PROCEDURE awx_krm.move_all(source text, target text)
LANGUAGE plpgsql AS $body$
BEGIN
    CALL awx_krm.for_each(source, 'ALTER %s %s SET SCHEMA ' || replace(quote_ident(target), '%', '%%'));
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
        CALL awx_krm.for_each(awx_krm.home(), 'DROP %s %s CASCADE');
        ALTER SCHEMA awx_krm_aside RENAME TO awx_krm_moving;
    END IF;
    IF to_regnamespace('awx_krm_moving') IS NOT NULL THEN
        CALL awx_krm.move_all('awx_krm_moving', awx_krm.home());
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
    SELECT * INTO old FROM pg_namespace WHERE nspname = awx_krm.home();
    IF awx_krm.is_ours(old.nspname) THEN
        EXECUTE format('CREATE SCHEMA awx_krm_new AUTHORIZATION %s', old.nspowner::regrole);
        EXECUTE format('COMMENT ON SCHEMA awx_krm_new IS %L', obj_description(old.oid, 'pg_namespace'));
        FOR right_given IN SELECT * FROM aclexplode(old.nspacl) LOOP
            EXECUTE format('GRANT %s ON SCHEMA awx_krm_new TO %s', right_given.privilege_type,
                CASE right_given.grantee WHEN 0 THEN 'PUBLIC' ELSE right_given.grantee::regrole::text END);
        END LOOP;
    ELSE
        CREATE SCHEMA awx_krm_new;
    END IF;
END
$body$;

-- Exchanges the names of awx_krm_new and another schema, which need not exist. A second call undoes it.
CREATE OR REPLACE PROCEDURE awx_krm.trade_places(other text)
LANGUAGE plpgsql AS $body$
DECLARE
    name_is_taken boolean := to_regnamespace(quote_ident(other)) IS NOT NULL;
BEGIN
    IF name_is_taken THEN
        EXECUTE format('ALTER SCHEMA %I RENAME TO awx_krm_trash', other);
    END IF;
    IF to_regnamespace('awx_krm_new') IS NOT NULL THEN
        EXECUTE format('ALTER SCHEMA awx_krm_new RENAME TO %I', other);
    END IF;
    IF name_is_taken THEN
        ALTER SCHEMA awx_krm_trash RENAME TO awx_krm_new;
    END IF;
END
$body$;

CREATE OR REPLACE PROCEDURE awx_krm.end_load(step text)
LANGUAGE sql AS $body$
    INSERT INTO awx_krm.loaded VALUES (step)
$body$;

-- Comes just before the commit. It moves the tables if AWX's schema cannot be renamed.
CREATE OR REPLACE PROCEDURE awx_krm.make_way()
LANGUAGE plpgsql AS $body$
BEGIN
    IF NOT awx_krm.is_ours(awx_krm.home()) THEN
        CREATE SCHEMA awx_krm_moving;
        CALL awx_krm.move_all(awx_krm.home(), 'awx_krm_moving');
        ALTER SCHEMA awx_krm_moving RENAME TO awx_krm_aside;
        CALL awx_krm.move_all('awx_krm_new', awx_krm.home());
        DROP SCHEMA awx_krm_new;
    END IF;
END
$body$;

-- Makes the new tables the data, within the caller's transaction.
CREATE OR REPLACE PROCEDURE awx_krm.commit_load()
LANGUAGE plpgsql AS $body$
BEGIN
    DELETE FROM awx_krm.loaded;
    IF to_regnamespace('awx_krm_new') IS NOT NULL THEN
        CALL awx_krm.trade_places(awx_krm.home());
        ALTER SCHEMA awx_krm_new RENAME TO awx_krm_trash;
    ELSE
        ALTER SCHEMA awx_krm_aside RENAME TO awx_krm_trash;
    END IF;
END
$body$;
