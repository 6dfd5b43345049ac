"""Moves a managed database to a newer major version."""

from . import database, evidence, job, loading
from .config import UpgradeConfig


class Upgrade:
    def __init__(self, config: UpgradeConfig) -> None:
        self.load, self.step, self.old_host = loading.Load(config), config["step"], config["old_host"]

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
                loading.install_procedures(old)
                loading.record(old, [self.step])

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
        self.load.await_fence(self.source())
        with database.connect(self.source()) as old:
            steps = sorted(old.completed_steps())
            if not old.identity():
                raise job.Refusal(
                    f"{self.old_host} holds no AWX. Check postgres_upgrade_from, and that its claim is the old one."
                )
        if any(step.startswith(self.step.rpartition("-")[0] + "-") for step in steps):
            raise job.Refusal(
                f"the data in {self.old_host} was moved before, and is stale. Bring back the newer claim, or restore a "
                "backup without postgres_upgrade_from. To move the stale data, delete its row in "
                "awx_krm.completed_steps."
            )
        database.ask_for_dump(self.source(), job.SCRATCH / "old.db")
        self.load.ask_for(job.SCRATCH / "old.db")
        return {"steps": steps}

    def finish(self, plan: job.Plan) -> None:
        self.load.commit(plan["steps"])
        self.mark_as_stale()


def main(stage: str) -> None:
    upgrade = Upgrade(evidence.read_config("job.json"))
    job.run(stage, retried=True, prepare=upgrade.prepare, finish=upgrade.finish)
