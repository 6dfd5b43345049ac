"""The migration Job's part in previous_secret_key_secret: it stops AWX, and encrypts the stored secrets anew.

The data itself shows what is left to do, so this can be killed at any point, and run again or twice at once.
"""

import os
import sys

from . import checks, ciphertext, evidence, fence, gate, job, kube_api, secret_key, spare_key, state, workloads
from .checks import Instance
from .evidence import MIGRATION_LOCK, Code, Database, Obstacle
from .rekey import Census, Rekey


def previous_key() -> bytes:
    """Is empty without the Secret, which is not needed once the rotation is done."""
    file = evidence.MOUNTS / "previous-secret-key/secret_key"
    return file.read_bytes().strip() if file.exists() else b""


class Rotation:
    def __init__(self, it: Instance) -> None:
        self.it, self.asked_for = it, os.environ["KEY_ROTATION"]
        self.old, self.new = previous_key(), spare_key.mounted_key()
        self.record = " to ".join(spare_key.fingerprint(it.instance, key) for key in (self.old, self.new))
        # Its locks must outlast the waits, between which the gate would close Django's connection.
        it.db.connection.ensure_connection()
        self.db = Database(it.db.connection.connection)
        self.db.run(f"SET statement_timeout = 0; {evidence.KEEPALIVES}")
        self.rekey = Rekey(self.db, self.db.schema(), self.old, self.new)
        self.fence = fence.Fence(it.instance, self.db, self.check_wanted)

    def is_wanted(self) -> bool:
        """A Job that nothing prunes outlives its commit."""
        response = kube_api.request("GET", f"configmaps/{self.it.instance}-scripts", expect=404)
        return response.ok and response.json()["data"].get("key-rotation") == self.asked_for

    def check_wanted(self) -> None:
        if not self.is_wanted():
            checks.refuse("the rotation of the secret key has been changed or reverted. No data was changed.")

    def is_done(self) -> bool:
        """Spares later Jobs the search of the whole database."""
        stored, recorded = self.db.stored_secrets(), state.read(self.it.instance).get("secret_key_rotation")
        is_behind = secret_key.opens(self.old, stored) or secret_key.opens(self.new, stored) is False
        return recorded == self.record and not is_behind

    def keys_fit(self, found: Census) -> bool:
        """It goes by most values, since a key that was in use for a moment may open a few."""
        stored = self.db.stored_secrets()
        opened = sum(any(secret_key.has_signed(key, secret) for key in (self.old, self.new)) for secret in stored)
        if stored:  # Credentials and settings come first: old jobs may be under a key from long ago.
            return opened >= len(stored) - opened
        return found.old + found.new >= found.neither.total()

    def refuse_keys(self) -> None:
        copy = state.read(self.it.instance).get("secret_key_copy")
        where = f"Secret {copy} has a copy, so you can name that one" if copy else "A backup has it in secrets.yml"
        checks.refuse(
            "the key in previous_secret_key_secret does not open the stored secrets, and nor does the new one. "
            f"Name a Secret with the key that AWX last ran with. {where}. No data was changed. "
            "(If most were unreadable before, add secret_key to skip_checks.)"
        )

    def check_awx_comes_back(self) -> None:
        """Once the key has changed the old pods cannot return, so nothing may be left that keeps the new ones out."""
        checks.enforce(self.it, checks.awx_fork, checks.awx_version)
        image, applied = max(evidence.image_migrations("main")), max(self.db.migrations("main"), default="")
        if image[:4] > applied[:4] and "Running" in self.fence.phases():
            checks.refuse(
                "the secret key and AWX's version change at once, and an upgrade that fails would leave AWX stopped. "
                "Make a commit of each. No data was changed."
            )

    def running_backup(self) -> Obstacle | None:
        pods = [pod for pod in workloads.pods(self.it.instance, "backup") if pod["spec"].get("nodeName")]
        return Obstacle(f"a backup to finish: pod {workloads.name_of(pods[0])}") if pods else None

    def lock_between_backups(self) -> Obstacle | None:
        """A backup reads the key some time before the data. One that starts from now on waits for the lock."""
        self.db.run(f"SELECT pg_advisory_lock({MIGRATION_LOCK})")
        if backup := self.running_backup():
            self.db.run(f"SELECT pg_advisory_unlock({MIGRATION_LOCK})")
        return backup

    def convert(self) -> None:
        ciphertext.refuse("new secret key", self.new)
        self.check_awx_comes_back()
        spare_key.copy(self.it.instance, self.old)
        copy = spare_key.copy(self.it.instance, self.new)
        not_applied = Obstacle("the AWX to be applied with this secret key")
        job.wait(lambda: None if self.is_wanted() else not_applied, fence.LONGEST_APPLY)
        self.fence.wait(self.running_backup)
        self.fence.let_work_finish(int(os.environ["GRACE_SECONDS"]))
        self.fence.wait(self.lock_between_backups)
        if self.is_done():
            print("Another Job has changed the secret key.")
            return
        self.fence.stop_awx(may_be_starting=True)
        print("Encrypting the stored secrets with the new key.")
        with self.db.connection.transaction():
            after = self.rekey.run()
            fence.retire_task_pods(self.db)
            self.check_wanted()
        state.write(self.it.instance, secret_key_rotation=self.record, secret_key_copy=copy)
        print(f"The secret key is changed: {after.new} stored secrets are under the new one, and none under the old.")

    def run(self) -> bool:
        """Says whether it got through, which it may not without the previous key."""
        if self.old == self.new and self.db.identity():
            # No refusal, since an operator may be about to update the Secret. Only a new pod would see that.
            sys.exit("The previous secret key is the same as the new one. Change the new one, or unset the previous.")
        if self.is_done():
            return True
        print("Looking for secrets that are stored under the previous key.")
        found = self.rekey.census()
        if not self.keys_fit(found) and "secret_key" not in self.it.skip_checks:
            if not self.old:
                return False
            self.refuse_keys()
        # An AWX that has stored nothing yet must stop too, or its old pods could store something under the old key.
        if self.old and self.db.identity() and (found.old or not found.new):
            self.convert()
        else:
            print("There are none.")
            state.write(self.it.instance, secret_key_rotation=self.record)
        return True


def missing_secret() -> Obstacle | None:
    name = os.environ["KEY_ROTATION"].split()[0]
    what = f"Secret {name}, since the new key does not open the data. Create it, or correct previous_secret_key_secret."
    return None if previous_key() else Obstacle(what, Code.MISSING_SECRET)


def rotate(it: Instance) -> None:
    """Call it before Django is set up, which needs the right key."""
    while not Rotation(it).run():
        gate.wait(missing_secret)
    it.db.connection.close()  # frees the locks
