"""Restores a backup's data and its Secrets, once."""

from . import choice, database, evidence, job, loading, newer_data, secret_key, store
from .config import RestoreConfig
from .restore_secrets import Secret, Secrets


class Restore:
    def __init__(self, config: RestoreConfig) -> None:
        self.config, self.with_data = config, not config["skip_data"]
        self.load, self.choice, self.secrets = loading.Load(config), choice.Choice(config), Secrets(config)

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

    def bring_back_lost_secrets(self) -> None:
        """The database may have outlived its namespace, and no secrets Job runs beside a restore."""
        if not (absent := self.secrets.absent()):
            return
        try:
            with database.connect(self.load.target()) as db:
                wanted = self.secrets.of(self.choice.with_secrets_of(db, needs_key=self.secrets.key_name in absent))
        except choice.UnusableError as error:
            print(f"Warning: {error}.")
            wanted = {}
        self.secrets.create(absent, wanted)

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
        if self.with_data:
            newer_data.check_later_backups(self.config, self.choice.open_store(), backup.name)
        print(f"Restoring {backup.name}" + (f" ({choice.origin(backup.manifest)})" if backup.manifest else ""))
        if fault := store.fault(backup.manifest):
            print(f"Warning: it {fault}.")
        return backup

    def check_key(self, backup: choice.Backup) -> dict[str, Secret]:
        """Returns the Secrets to restore."""
        if backup.manifest.get("key_opens_data") is False:
            self.secrets.require_other_key(backup.key())
            del backup.secrets[secret_key.ENTRY]
        else:
            self.secrets.check_key(backup.key())
        return self.secrets.of(backup)

    def prepare(self) -> job.Plan | None:
        self.bring_back_prerequisites()
        if self.load.is_done():
            print(f"{self.load.step} was done before, so the data stays. For another, give the AWXRestore a new name.")
            self.bring_back_lost_secrets()
            return None
        if self.with_data:
            self.check_target()
        backup = self.choose()
        wanted = self.check_key(backup)
        self.secrets.create(self.secrets.absent(), wanted)
        self.load.await_fence()
        if self.with_data:
            self.load.ask_for(backup.folder / store.DUMP)
        return {"secrets": wanted}

    def check_fork(self) -> None:
        """Keeps data from being replaced by some that the gate would refuse. Only the loaded dump tells whose it is."""
        image = evidence.fork_of(evidence.image_migrations("main"))
        with loading.locked(self.load.target()) as db:
            # See load.sql for where the two are.
            old, new = ("public", "awx_krm_new")
            if db.is_half_loaded():
                old, new = ("awx_krm_aside", "public")
            backup = evidence.fork_of(db.migrations("main", new))
            if image and backup and image != backup and db.migrations("main", old):
                db.run("CALL awx_krm.undo_load()")
                raise job.Refusal(
                    f"the backup is {backup}'s, but this image is {image}, and their migrations differ. "
                    f"Change to {backup}'s image too, name another backup in backup_dir, or remove the AWXRestore. "
                    "No data was changed."
                )

    def finish(self, plan: job.Plan) -> None:
        if self.with_data:
            self.check_fork()
        self.load.commit(along=self.secrets.replacing(plan["secrets"]), loaded=self.with_data)


def main(stage: str) -> None:
    restore = Restore(evidence.read_config("job.json"))
    job.run(stage, retried=True, prepare=restore.prepare, finish=restore.finish)
