"""Wall time and peak memory of a whole process."""

import os
import subprocess
import sys
import time
from pathlib import Path

JURIGRAPH = [sys.executable, "-m", "jurigraph"]


def data_folder() -> Path:
    return Path(os.environ["JURIGRAPH_TEST_DATA"])


def measure(*command: object, may_fail: bool = False, show: bool = False) -> tuple[float, float]:
    """Seconds and GB."""
    started = time.perf_counter()
    process = subprocess.Popen(
        [str(part) for part in command], stdout=None if show else subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    errors = process.stderr.read() if process.stderr else b""
    _, status, usage = os.wait4(process.pid, 0)
    if status and not may_fail:
        raise SystemExit(errors.decode())
    return time.perf_counter() - started, usage.ru_maxrss / 2**20
