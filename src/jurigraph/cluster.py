"""`build --scheduler`: the blocks of a build on Dask distributed."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from jurigraph import workers
from jurigraph.errors import JurigraphError
from jurigraph.progress import log
from jurigraph.store import Store

_PATIENCE = 15  # seconds


@contextmanager
def connected(address: str, store: Store) -> Iterator[None]:
    """While this lasts, `workers.anywhere` runs on the cluster. Its workers must all see the workspace."""
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise JurigraphError("--scheduler needs Dask. In the checkout, run: pip install '.[cluster]'") from error
    try:
        client = Client(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise JurigraphError(
            f"No Dask scheduler answers at {address} ({error}). Check that it runs, and that the address reads like "
            "tcp://host:8786."
        ) from error

    def remote(work: Callable[[Any], Any], items: Sequence[Any]) -> Iterator[Any]:
        waiting = client.map(work, list(items), key="jurigraph", pure=False)[::-1]
        try:
            while waiting:
                yield waiting.pop().result()
        except (KilledWorker, CancelledError) as error:
            raise JurigraphError(
                f"The cluster at {address} gave up ({type(error).__name__}). Finished steps are kept; check the "
                "scheduler and the workers' memory, and build again."
            ) from error

    with client:
        with store.scratch() as probe:
            _check_workers(client, address, probe)
        token = workers.cluster.set(remote)
        try:
            yield
        finally:
            workers.cluster.reset(token)


def _check_workers(client: Any, address: str, probe: Path) -> None:
    try:
        client.wait_for_workers(1, timeout=_PATIENCE)
    except TimeoutError as error:
        raise JurigraphError(f"The scheduler has no workers. Start some with `dask worker {address}`.") from error
    # Only functions of the standard library travel, since a worker may lack jurigraph.
    releases = client.run(version, "jurigraph", on_error="return")
    for worker, sees in client.run(Path.exists, probe).items():
        if releases.get(worker) != version("jurigraph"):
            raise JurigraphError(f"The worker {worker} lacks jurigraph {version('jurigraph')}. Install it there.")
        if not sees:
            raise JurigraphError(
                f"The worker {worker} cannot see {probe.parents[1]}. Mount the workspace at that path on each machine."
            )
    log.info("Building on %d workers", len(releases))
