"""What one run tells the next. It is a table among AWX's own, so that it goes wherever the data goes.

One kind of note says that an object is half made. The other says what AWX has made of a value, where that is not the
value itself: a password's hash, a rule with another time zone, a map with defaults. It is a hash under the secret key.
"""

import hmac
import json
from typing import Any

from .content_items import Ref, key
from .evidence import Database

TABLE = """
    CREATE TABLE IF NOT EXISTS awx_krm_content_notes (ref text, subject text, note text, PRIMARY KEY (ref, subject))
"""
RECORD = """
    INSERT INTO awx_krm_content_notes VALUES (%s, %s, %s) ON CONFLICT (ref, subject) DO UPDATE SET note = excluded.note
"""
UNFINISHED = "(unfinished)"


class Notes:
    def __init__(self, db: Database, secret_key: bytes) -> None:
        self.db, self.secret_key = db, secret_key
        db.run(TABLE)
        self.notes = {(ref, subject): note for ref, subject, note in db.run("SELECT * FROM awx_krm_content_notes")}

    def record(self, ref: Ref, subject: str, note: str) -> None:
        self.db.run(RECORD, key(ref), subject, note)
        self.notes[key(ref), subject] = note

    def begin(self, ref: Ref) -> None:
        self.record(ref, UNFINISHED, "")

    def is_unfinished(self, ref: Ref) -> bool:
        return (key(ref), UNFINISHED) in self.notes

    def finish(self, ref: Ref) -> None:
        if self.notes.pop((key(ref), UNFINISHED), None) is not None:
            self.db.run("DELETE FROM awx_krm_content_notes WHERE ref = %s AND subject = %s", key(ref), UNFINISHED)

    def digest(self, ref: Ref, sent: Any, stored: Any) -> str:
        return hmac.digest(
            self.secret_key, json.dumps([key(ref), sent, stored], sort_keys=True).encode(), "sha256"
        ).hex()

    def record_rewrite(self, ref: Ref, field: str, sent: Any, stored: Any) -> None:
        self.record(ref, field, self.digest(ref, sent, stored))

    def is_rewrite(self, ref: Ref, field: str, sent: Any, stored: Any) -> bool:
        return self.notes.get((key(ref), field)) == self.digest(ref, sent, stored)
