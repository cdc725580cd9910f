"""Watches a worker's time, memory and files, and says when a call has passed its `Limits`."""

import os
import time
from contextlib import suppress
from pathlib import Path

import psutil

from forest_kata.runner.calls import Crash, Limits
from forest_kata.runner.sandbox import scratch

LOOK_SECONDS = 0.02
# On macOS and Windows psutil calls a sleeping process "running", like one that waits for a core.
# There it counts as asleep once it has used no CPU at all for longer than a busy machine explains.
REPORTS_SLEEP, IDLE_SECONDS = psutil.LINUX, 3.0
WALL_CLOCK_FACTOR = 30  # the last resort, for code that takes many short naps
_WINE = psutil.WINDOWS and "WINELOADER" in os.environ


class Meter:
    """Charges a call for computing and for sleeping, but not for waiting on a loaded machine."""

    def __init__(self, pid: int, limits: Limits, folder: Path) -> None:
        self._process = psutil.Process(pid)
        self._limits = limits
        self._folder = folder
        self._looked = time.monotonic()
        self._cpu = self._spent = self._waited = self._idle = self._allowed = 0.0
        self._fresh = True
        self.total = 0.0
        """The seconds charged over the life of the process."""

    def start(self, effort: float) -> None:
        """Begin a call. Its clock starts at the first look, so this costs no system call."""
        self._allowed = self._limits.seconds * effort
        self._spent = self._waited = self._idle = 0.0
        self._fresh = True

    def exceeded(self) -> Crash | None:
        """Look at the process. This is to be done every LOOK_SECONDS."""
        with self._process.oneshot():
            if _WINE:  # asked for a process's times, it gives those of the process that asks
                cpu = sum(t.user_time + t.system_time for t in self._process.threads())
            else:
                cpu = sum(self._process.cpu_times()[:2])
            status = self._process.status()
            megabytes = self._process.memory_info().rss / 2**20
        now = time.monotonic()  # after the look, which on Windows is slow
        # A long gap means that we ourselves were suspended, which is not the learner's time.
        elapsed, self._looked = min(now - self._looked, 10 * LOOK_SECONDS), now
        self._idle = self._idle + elapsed if cpu == self._cpu else 0.0
        if status == psutil.STATUS_ZOMBIE and not self._fresh:
            raise psutil.ZombieProcess(self._process.pid)
        asleep = not self._fresh and self._is_asleep(status)
        cost = max(cpu - self._cpu, elapsed if asleep else 0)
        self.total += cost
        if not self._fresh:
            self._spent += cost
            self._waited += elapsed
        self._cpu, self._fresh = cpu, False
        if megabytes > self._limits.megabytes:
            return Crash("memory", f"over {self._limits.megabytes} MB")
        if scratch.is_overfull(self._folder):
            most = f"{scratch.MAX_FILES} files or {scratch.MAX_MEGABYTES} MB"
            return Crash("quota", f"it wrote over {most}")
        if max(self._spent, self._waited / WALL_CLOCK_FACTOR) > self._allowed:
            return Crash("time", f"{self._allowed:.3g} seconds")
        return None

    def _is_asleep(self, status: str) -> bool:
        """Linux gives the main thread's status, and that sleeps while another thread works."""
        if not REPORTS_SLEEP:
            return self._idle > IDLE_SECONDS
        if status not in (psutil.STATUS_SLEEPING, psutil.STATUS_STOPPED):
            return False
        for thread in self._process.threads():
            with suppress(psutil.NoSuchProcess):
                if psutil.Process(thread.id).status() != status:
                    return False
        return True
