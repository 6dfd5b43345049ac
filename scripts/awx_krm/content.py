"""The Job and the CronJobs of AWXContent. Any number of these may run at once, and again."""

from .content_commit import Commit
from .content_turn import Turn


def main() -> None:
    commit = Commit()
    commit.load()
    with Turn(commit).taken():
        raise SystemExit("This build cannot write content.")
