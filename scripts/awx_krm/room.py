"""Makes room on the claim for a new backup."""

import shutil

from . import job, store, workloads

# A database grows. If it has grown more, dump.sh removes further backups and tries again.
GROWTH = 1.1


def clear_leftovers(instance: str, unfinished: str) -> None:
    """The name of an unfinished folder ends in that of its pod, which may still be at work."""
    at_work = {unfinished + workloads.name_of(pod) for pod in workloads.pods(instance, "backup")}
    for leftover in [*store.CLAIM.glob(unfinished + "*"), *store.CLAIM.glob(".removed_*")]:
        if leftover.name not in at_work:
            shutil.rmtree(leftover, ignore_errors=True)


def make(earlier: list[str], dispensable: list[str]) -> None:
    """Earlier are the schedule's backups, newest first."""
    dumps = [store.CLAIM / name / store.DUMP for name in earlier]
    needed = next((dump.stat().st_size for dump in dumps if dump.exists()), 0) * GROWTH + 1
    while dispensable and shutil.disk_usage(store.CLAIM).free < needed:
        name, *dispensable = dispensable
        store.Volume().remove(name)
        print(f"The claim is full, so {name} was removed.")
    job.private_file("dispensable", "".join(f"{store.CLAIM / name}\n" for name in dispensable).encode())
