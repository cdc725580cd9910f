"""How much time and memory a call may use, and the meter that watches it."""

import math
import os
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

from forest_kata.learner.calls import Accident

# Where the system cannot tell a sleeping process from one waiting for a busy core.
WALL_CLOCK_FACTOR = 30
MAX_SCRATCH_MEGABYTES = 64
MAX_SCRATCH_FILES = 200


@dataclass(frozen=True)
class Limits:
    seconds: float = 2.0
    """Of CPU time, for a call on a small input. Larger inputs get more: see `Call.effort`."""
    megabytes: int = 512
    total_seconds: float = math.inf
    """For all calls together."""
    answer_bytes: float = math.inf
    """For the answers to one batch of calls, which the judge has to hold in its own memory."""


class Meter:
    """Charges a call for computing and for sleeping, but not for waiting on a loaded machine."""

    def __init__(self, pid: int, limits: Limits, scratch: Path | None = None) -> None:
        self._process = psutil.Process(pid)
        self._limits = limits
        self._scratch = scratch
        self._looked = time.monotonic()
        self._cpu = self._spent = self._waited = self._allowed = 0.0
        self._fresh = True
        self.total = 0.0
        """The seconds charged over the life of the process."""

    def start(self, effort: float) -> None:
        """Begin a call. Its clock starts at the first look, so quick calls cost no system call."""
        self._allowed = self._limits.seconds * effort
        self._spent = self._waited = 0.0
        self._fresh = True

    def exceeded(self, interval: float) -> Accident | None:
        """Look at the process, unless the last look was within `interval` seconds."""
        now = time.monotonic()
        if now - self._looked < interval:
            return None
        # A long gap means that we ourselves were suspended, which is not the learner's time.
        elapsed, self._looked = min(now - self._looked, 10 * interval), now
        with self._process.oneshot():
            cpu = sum(self._process.cpu_times()[:2])
            status = self._process.status()
            megabytes = self._process.memory_info().rss / 2**20
        if status == psutil.STATUS_ZOMBIE and not self._fresh:
            raise psutil.ZombieProcess(self._process.pid)
        asleep = not self._fresh and status in (psutil.STATUS_SLEEPING, psutil.STATUS_STOPPED)
        cost = max(cpu - self._cpu, elapsed if asleep else 0)
        self.total += cost
        if not self._fresh:
            self._spent += cost
            self._waited += elapsed
        self._cpu, self._fresh = cpu, False
        if megabytes > self._limits.megabytes:
            return Accident("memory", f"over {self._limits.megabytes} MB")
        if self._scratch and _overfull(self._scratch):
            most = f"{MAX_SCRATCH_FILES} files or {MAX_SCRATCH_MEGABYTES} MB"
            return Accident("quota", f"it wrote over {most}")
        if max(self._spent, self._waited / WALL_CLOCK_FACTOR) > self._allowed:
            return Accident("time", f"{self._allowed:.3g} seconds")
        return None


def _overfull(scratch: Path) -> bool:
    waiting, files, size = [str(scratch)], 0, 0
    try:
        while waiting:
            with os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    files, size = files + 1, size + entry.stat(follow_symlinks=False).st_size
                    if files > MAX_SCRATCH_FILES or size > MAX_SCRATCH_MEGABYTES * 2**20:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)
    except OSError as error:  # a file may vanish while we look, but may not be hidden from us
        return not isinstance(error, FileNotFoundError | NotADirectoryError)
    return False
