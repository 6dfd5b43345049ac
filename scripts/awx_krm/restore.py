"""Restores a backup's data and its Secrets, once. AWX runs on until the data is loaded and has passed every check."""

import base64

from . import (
    checks,
    choice,
    ciphertext,
    database,
    evidence,
    hold,
    job,
    kube_api,
    loading,
    newer_data,
    partitions,
    restored_admin,
    restored_jobs,
    secret_key,
    spare_key,
    state,
    steps,
    store,
)
from .config import RestoreConfig
from .evidence import Database
from .rekey import Rekey
from .restore_secrets import Secret, Secrets, read

# For so many hours a backup may have partitions that the running AWX lacks.
PARTITION_HOURS = 4


class Restore:
    def __init__(self, config: RestoreConfig) -> None:
        self.config, self.step, self.with_data = config, config["step"], not config["skip_data"]
        self.load, self.choice, self.secrets = loading.Load(config), choice.Choice(config), Secrets(config)
        self.instance = config["instance"]["name"]

    def bring_back_prerequisites(self) -> None:
        """The database may need a pull secret to start, and this Job a CA bundle to reach it."""
        if not (absent := self.secrets.absent(self.secrets.prerequisites)):
            return
        try:
            wanted = self.secrets.of(self.choice.to_restore(with_data=False))
        except choice.UnusableError as error:
            print(f"Warning: {', '.join(absent)} cannot be restored yet: {error}.")
            return
        self.secrets.create([name for name in absent if name in wanted], wanted)

    def bring_back_lost_secrets(self, db: Database) -> bool:
        """The database may have outlived its namespace, and no secrets Job runs beside a restore."""
        if not (absent := self.secrets.absent()):
            return False
        try:
            wanted = self.secrets_of(self.choice.with_secrets_of(db, needs_key=self.secrets.key_name in absent))
        except choice.UnusableError as error:
            print(f"Warning: {error}.")
            wanted = {}
        self.secrets.create(absent, wanted)
        return any(name in wanted for name in absent)

    def follow_hold_automation(self, db: Database) -> None:
        if self.config["hold"] is False and hold.is_on(db):
            hold.lift(db)
        elif self.config["hold"] and not hold.is_on(db):
            hold.put_on(db)

    def look_after_finished(self) -> None:
        with database.connect(self.load.target()) as db:
            restored, asked = steps.read(db)[self.step], self.config["source"]
            if not self.bring_back_lost_secrets(db) and restored not in (None, asked):
                raise job.Refusal(
                    f"{self.step} was done before, from {restored}, and now asks for {asked}. "
                    "To restore that, give the AWXRestore a new name. If not, change it back or remove it. "
                    "No data was changed."
                )
            with db.connection.transaction():
                steps.record(db, {self.step: asked})
                self.follow_hold_automation(db)
            state.write(self.instance, automation_held=hold.for_state(db))
        print(f"{self.step} was done before, so the data stays. For another, give the AWXRestore a new name.")

    def check_target(self) -> None:
        newer_data.check_state(self.config)
        if not self.load.holds_data():
            newer_data.check_claims(self.config)
        elif not self.config["force"]:
            raise job.Refusal(
                "the database holds an AWX or other data already. Set force_drop_db: true to replace it, "
                "or remove the AWXRestore to go on with it. No data was changed."
            )

    def choose(self) -> choice.Backup:
        try:
            backup = self.choice.to_restore(self.with_data)
        except choice.UnusableError as error:
            raise job.Refusal(f"{error}. {error.remedy}. No data was changed.") from None
        print(f"Restoring {backup.name}" + (f" ({choice.origin(backup.manifest)})" if backup.manifest else ""))
        if fault := store.fault(backup.manifest):
            print(f"Warning: it {fault}.")
        return backup

    def check_key(self, backup: choice.Backup) -> None:
        own = self.secrets.own_key()
        if backup.manifest.get("key_opens_data") is False:
            self.secrets.require_other_key(backup.key())
        elif own is None:
            self.secrets.check_generated_key(backup.key())
        elif not own:
            raise job.Refusal(f"Secret {self.secrets.key_name} has no secret_key. Give it one. No data was changed.")
        elif own != backup.key() and (reason := ciphertext.objection("secret key", own)):
            raise job.Refusal(reason + " No data was changed.")
        elif own != backup.key() and not self.with_data:
            with database.connect(self.load.target()) as db:
                if not secret_key.opens(own, db.stored_secrets()):
                    raise job.Refusal(
                        f"the secret key in your Secret {self.secrets.key_name} is not the backup's, so AWX could not "
                        "read its credentials. Put in it the secret_key from the backup's secrets.yml, or restore "
                        "another backup. No data was changed."
                    )

    def keeps_own_key(self, backup: choice.Backup) -> bool:
        return self.secrets.own_key() not in (None, backup.key())

    def has_other_key(self, backup: choice.Backup) -> bool:
        return self.keeps_own_key(backup) and backup.manifest.get("key_opens_data") is not False

    def stands_apart(self, backup: choice.Backup) -> bool:
        """A copy with a key of its own, as for staging, gets none of the original's passwords and keys."""
        takes_its_place = self.config["hold"] is False and not evidence.read_state().database_id
        return self.has_other_key(backup) and self.is_of_another(backup) and not takes_its_place

    def secrets_of(self, backup: choice.Backup) -> dict[str, Secret]:
        wanted = self.secrets.of(backup)
        if self.stands_apart(backup):
            return {name: secret for name, secret in wanted.items() if name in self.secrets.prerequisites}
        if self.keeps_own_key(backup) or backup.manifest.get("key_opens_data") is False:
            wanted.pop(self.secrets.key_name, None)
        return wanted

    def is_of_another(self, backup: choice.Backup) -> bool:
        namespace = backup.manifest.get("namespace", kube_api.namespace())
        if backup.instance not in ("", self.instance) or namespace != kube_api.namespace():
            return True
        # In another cluster both names may be the same. But each key that this AWX has had has left a copy.
        return self.has_other_key(backup) and not read(spare_key.name_of_copy(self.instance, backup.key()))

    def prepare(self) -> job.Plan | None:
        self.bring_back_prerequisites()
        if self.load.is_done():
            self.look_after_finished()
            return None
        if self.with_data:
            self.check_target()
        backup, earlier = self.choose(), {}
        if self.with_data:
            own = newer_data.own_backups(self.config, self.choice.open_store())
            newer_data.check_later_backups(self.config, own, backup.name, self.load.holds_data())
            earlier = newer_data.earlier_steps(own, backup.manifest, self.is_of_another(backup))
        self.check_key(backup)
        wanted = self.secrets_of(backup)
        self.secrets.create(self.secrets.absent(), wanted)
        if self.with_data:
            # AWX would take the name of a loaded partition as proof that it has the partition.
            with database.connect(self.load.target()) as db:
                partitions.create(db, PARTITION_HOURS, "10s")
            self.load.ask_for(backup.folder / store.DUMP, backup.manifest.get("schema", ""))
        return {
            "secrets": wanted,
            "key": base64.b64encode(backup.key()).decode(),
            "admin_to_shut_out": restored_admin.name_in(backup) if self.stands_apart(backup) else None,
            "steps": earlier,
            "of_another": self.is_of_another(backup),
            "has_manifest": bool(backup.manifest),
        }

    def is_copy(self, db: Database, plan: job.Plan) -> bool:
        """The operator's backups do not say their namespace. Only the database that they were made of can claim one."""
        if not self.with_data:
            return False
        return plan["of_another"] or not (plan["has_manifest"] or db.install_id() == db.install_id("awx_krm_new") != "")

    def check_image(self, db: Database) -> None:
        """Keeps data from being replaced by some that the gate would refuse. Only the loaded dump tells what it is."""
        image = evidence.fork_of(evidence.image_migrations("main"))
        backup = evidence.fork_of(db.migrations("main", "awx_krm_new"))
        if image and backup and image != backup:
            if db.identity():  # an empty database may get it, to be converted
                raise job.Refusal(
                    f"the backup is {backup}'s, but this image is {image}, and their migrations differ. "
                    f"Change to {backup}'s image too, name another backup in backup_dir, or remove the AWXRestore. "
                    "No data was changed."
                )
        elif "awx_version" not in self.config["skip_checks"] and (ahead := checks.migration_ahead(db, "awx_krm_new")):
            raise job.Refusal(
                f"the backup is of a newer AWX: it has {ahead}, which this image lacks. Name one from before the "
                "upgrade in backup_dir, or change to the newer image too. No data was changed."
            )

    def adopt_own_key(self, db: Database, backup_key: bytes) -> None:
        """Encrypts the loaded data anew, while AWX still runs on its own."""
        if not (own := self.secrets.own_key()) or own == backup_key:
            return
        print(f"The backup has another secret key, so its data is encrypted anew with that of {self.secrets.key_name}.")
        after = Rekey(db, "awx_krm_new", backup_key, own).run()
        if after.neither and not after.new and "secret_key" not in self.config["skip_checks"]:
            raise job.Refusal(
                f"neither the backup's secret key nor the one in Secret {self.secrets.key_name} opens its data. Put "
                "the original key in that Secret, or name another backup in backup_dir. No data was changed."
            )

    def finish(self, plan: job.Plan) -> None:
        with self.load.finishing(self.with_data) as db:
            if not db:
                return
            if self.with_data:
                self.check_image(db)
                self.adopt_own_key(db, base64.b64decode(plan["key"]))
            is_copy = self.is_copy(db, plan)
            self.load.shut_out_awx(db)
            if self.with_data:
                self.check_target()  # again, since it was long ago
            done = plan["steps"] | steps.read(db) | {self.step: self.config["source"]}
            with self.secrets.replacing(plan["secrets"]), self.load.committing(db, done, self.with_data):
                if self.with_data:
                    restored_jobs.cancel(db)
                if self.with_data and plan["admin_to_shut_out"]:
                    restored_admin.remove_password(db, plan["admin_to_shut_out"])
                if is_copy:
                    hold.disown_job_pods(db)
                if is_copy and self.config["hold"] is not False:
                    hold.put_on(db)
                self.follow_hold_automation(db)


def main(stage: str) -> None:
    restore = Restore(evidence.read_config("job.json"))
    job.run(stage, prepare=restore.prepare, finish=restore.finish)
