"""Cancels the jobs that were unfinished in a backup. They may have run since, or been cancelled."""

from .evidence import Database

UNFINISHED = "status IN ('pending', 'waiting', 'running')"
# As AWX leaves a job that it has cancelled.
CANCELLED = {
    "status": "'canceled'",
    "finished": "now()",
    "canceled_on": "now()",
    "cancel_flag": "true",
    "failed": "true",
    "start_args": "''",
    "job_explanation": "'It was unfinished in the backup that this database was restored from.'",
}
FREE_TEMPLATES = f"""
    UPDATE main_unifiedjobtemplate
    SET last_job_id = current_job_id, current_job_id = NULL, last_job_failed = true, status = 'failed'
    WHERE current_job_id IN (SELECT id FROM main_unifiedjob WHERE {UNFINISHED})
"""


def cancel(db: Database) -> None:
    if db.has_column("main_unifiedjobtemplate", "current_job_id"):
        db.run(FREE_TEMPLATES)
    values = [f"{column} = {value}" for column, value in CANCELLED.items() if db.has_column("main_unifiedjob", column)]
    if jobs := db.run(f"UPDATE main_unifiedjob SET {', '.join(values)} WHERE {UNFINISHED} RETURNING id"):
        print(f"Cancelled {len(jobs)} jobs that were pending or running in the backup.")
