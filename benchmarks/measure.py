"""Wall time and peak memory of a whole command."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil

JURIGRAPH = [sys.executable, "-m", "jurigraph"]


def data_folder() -> Path:
    return Path(os.environ["JURIGRAPH_TEST_DATA"])


def held(process: psutil.Popen) -> float:
    """The GB that it and its workers hold, without mapped files, which the system takes back when it needs to."""
    with suppress(psutil.Error):
        return sum((use := each.memory_info()).rss - use.shared for each in [process, *process.children(True)]) / 2**30
    return 0


def measure(*command: object, may_fail: bool = False, show: bool = False) -> tuple[float, float]:
    """Seconds and GB. `show` prints the output, and the memory of each step of a build."""
    started, messages, peaks = time.perf_counter(), [""], {"": 0}
    process = psutil.Popen(
        [str(part) for part in command], stdout=None if show else subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )
    finished = threading.Event()

    def sample() -> None:
        while not finished.wait(0.2):
            step = messages[-1].strip()
            peaks[step] = max(peaks.get(step, 0), held(process))

    threading.Thread(target=sample, daemon=True).start()
    for line in process.stderr:
        messages.append(line)
    status, seconds = process.wait(), time.perf_counter() - started
    finished.set()
    if status and not may_fail:
        raise SystemExit("".join(messages))
    if show:
        print(*(f"{step[9:]}: {peak:.1f} GB" for step, peak in list(peaks.items()) if "Building" in step), sep="; ")
    return seconds, max(peaks.values())
