"""Moves a managed database to a newer major version."""

from . import checks, database, evidence, job, loading, steps
from .config import UpgradeConfig
from .evidence import Database


class Upgrade:
    def __init__(self, config: UpgradeConfig) -> None:
        self.load, self.step, self.old_host = loading.Load(config), config["step"], config["old_host"]
        self.skip_checks = config["skip_checks"]

    def source(self) -> database.Parameters:
        return {**self.load.target(), "host": self.old_host}

    def reach_source(self) -> None:
        with database.connect(self.source()):
            pass

    def mark_as_stale(self) -> None:
        """The gate refuses a database that has an upgrade from its own version."""
        job.wait(self.reach_source)
        with database.connect(self.source()) as old:
            if old.identity() and self.step not in old.completed_steps():
                steps.record(old, {self.step: None})

    def check_source(self, old: Database) -> None:
        if not old.identity():
            raise job.Refusal(
                f"{self.old_host} holds no AWX. Check postgres_upgrade_from, and that its claim is the old one."
            )
        if any(step.startswith(self.step.rpartition("-")[0] + "-") for step in old.completed_steps()):
            raise job.Refusal(
                f"the data in {self.old_host} was moved before, and is stale. Bring back the newer claim, or restore a "
                "backup without postgres_upgrade_from. To move the stale data, delete its row in "
                "awx_krm.completed_steps."
            )
        # AWX would not start again after the move.
        instance = checks.Instance(old, self.load.instance["name"], "", None, self.skip_checks)
        if objection := checks.first_objection(instance, checks.awx_fork, checks.awx_version):
            raise job.Refusal(objection)

    def prepare(self) -> job.Plan | None:
        if self.load.is_done():
            self.mark_as_stale()
            print(f"{self.step} was done before. You can remove postgres_upgrade_from.")
            return None
        if self.load.holds_data():
            raise job.Refusal(
                f"{self.load.target()['host']} holds data already. If that is the current data, remove "
                "postgres_upgrade_from. If not, delete its claim and its pod, then this Job, and apply again."
            )
        job.wait(self.reach_source)
        with database.connect(self.source()) as old:
            self.check_source(old)
            self.load.stop_awx_on(old)
            database.ask_for_dump(self.source(), job.SCRATCH / "old.db")
            self.load.ask_for(job.SCRATCH / "old.db", old.schema())
            return {"steps": steps.read(old)}

    def finish(self, plan: job.Plan) -> None:
        self.load.finish_move(plan["steps"])
        self.mark_as_stale()


def main(stage: str) -> None:
    upgrade = Upgrade(evidence.read_config("job.json"))
    job.run(stage, prepare=upgrade.prepare, finish=upgrade.finish)
