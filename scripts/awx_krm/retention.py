"""Which of a schedule's backups `keep` removes."""

import yaml

from . import secret_key, store
from .evidence import StoredSecret
from .store import Manifest


def remove_old(place: store.Store, newest: str, manifest: Manifest, keep: int, stored: list[StoredSecret]) -> None:
    """Stored is a sample of the secrets in the newest backup's database."""
    # Not those of any other database, lest an AWX that started empty push out the ones that matter.
    backups = store.manifests(place, **{field: manifest[field] for field in (*store.ALWAYS_WRITTEN, "scheduled")})
    # The newest comes first whatever its name, since a clock may have been wrong.
    newest_first = {newest: manifest} | dict(reversed(backups.items()))
    surplus = beyond(keep, newest_first, verifying="verified" in manifest)
    if not surplus:
        return
    needed = last_with_each_working_key(place, list(newest_first), stored) | last_that_opens_its_data(newest_first)
    for name in surplus:
        if name in needed:
            print(f"Kept {name} in {place}: no newer backup has a secret key that opens all of its data.")
        else:
            place.remove(name)
            print(f"Removed {name} from {place}")


def beyond(keep: int, newest_first: dict[str, Manifest], verifying: bool) -> list[str]:
    """Lists the backups that are older than the last one that counts."""
    names = list(newest_first)
    counted = [name for name in names if newest_first[name].get("verified", not verifying)]
    return names[names.index(counted[keep - 1]) + 1 :] if len(counted) >= keep else []


def last_that_opens_its_data(newest_first: dict[str, Manifest]) -> set[str]:
    for name, manifest in newest_first.items():
        if manifest.get("key_opens_data") and not store.fault(manifest):
            return {name}
    # The first release did not try the key, so after a wrong one, any of its backups may be the last good one.
    if next(iter(newest_first.values()))["key_opens_data"] is False:
        return {name for name, manifest in newest_first.items() if "key_opens_data" not in manifest}
    return set()


def last_with_each_working_key(place: store.Store, newest_first: list[str], stored: list[StoredSecret]) -> set[str]:
    """An AWX that runs with a wrong key stores new secrets under it, and from then on its data needs both keys."""
    holders = {key_of(place, name): name for name in reversed(newest_first)}
    return {name for key, name in holders.items() if secret_key.opens(key, stored)}


def key_of(place: store.Store, name: str) -> bytes:
    try:
        return secret_key.in_secret(yaml.safe_load(place.read(name, store.SECRETS) or "")["secrets"][secret_key.ENTRY])
    except (ValueError, KeyError, TypeError, AttributeError, yaml.YAMLError):
        return b""  # a damaged backup has no key to lose
