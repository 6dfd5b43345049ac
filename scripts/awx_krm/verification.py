"""The two ends of verify.sh, which restores a dump into a throwaway server."""

from pathlib import Path

from . import evidence, job, secret_key


def ask_for(dump: Path, schema: str, sample_query: str) -> None:
    variables = {"DUMP": str(dump), "SCHEMA": schema, "PGDATA": str(job.SCRATCH / "verify"), "QUERY": sample_query}
    job.write_env("verify", variables, [])


def failure(key: bytes, had_secrets: bool) -> str | None:
    """Says why the backup cannot be trusted, or nothing if it can."""
    if not (job.WORK / "restored").exists():
        return "its dump could not be restored: " + " ".join((job.WORK / "errors").read_text(errors="replace").split())
    opens = secret_key.opens(key, evidence.stored_secrets((job.WORK / "restored").read_text()))
    if opens is False:
        return "its secret key opens none of its stored secrets. Put the original key back in its Secret."
    if opens is None and had_secrets:
        return "its dump lacks the stored secrets that the database has. Check pg_dump_suffix."
    print("Verified: the dump restores, and", "the key opens a stored secret." if opens else "has no secret to open.")
    return None
