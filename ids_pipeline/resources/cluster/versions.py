"""The store files a result under this machine's versions, so the cluster must have the same."""

from importlib import metadata

from distributed import Client

from ids_pipeline.errors import InputError
from ids_pipeline.models.requirements import library_versions

PACKAGE = "ids-pipeline"


def require_same(client: Client, name: str, workers: list[str]) -> list[str]:
    """Returns the workers that answered. One that has just died is no reason to stop."""
    if name == PACKAGE:
        _compare(name, "The Dask scheduler", _on_scheduler(client))
    answers = client.run(metadata.version if name == PACKAGE else _version, name, workers=workers, on_error="return")
    answered = {address: answer for address, answer in answers.items() if not isinstance(answer, OSError)}
    for address, answer in answered.items():
        _compare(name, f"The Dask worker {address}", answer)
    return list(answered)


def _on_scheduler(client: Client) -> object:
    """It unpacks every task, so it needs the package too."""
    try:
        return client.run_on_scheduler(metadata.version, PACKAGE)
    except metadata.PackageNotFoundError:
        return None


def _version(name: str) -> str | None:
    """Without the build's suffix, as in 2.9.0+cpu."""
    return library_versions(name).get(name, "").partition("+")[0] or None


def _compare(name: str, who: str, found: object) -> None:
    wanted = metadata.version(name) if name == PACKAGE else _version(name)
    if found != wanted:
        has = f"{name} {found}" if isinstance(found, str) else f"no {name}"
        raise InputError(
            f"{who} has {has}, but this machine has {name} {wanted}. Install the same version there, and restart it."
        )
