"""What the window's benchmarks share: a real window with settings of its own, and runs to load."""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer

from npp_console.runs.run import Run
from npp_console.runs.writing import write_run
from npp_console.ui.app import start_console

HOUR = 3600


@contextmanager
def scratch_home() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as name:
        os.environ.update(NPP_CONSOLE_SETTINGS=name, XDG_DATA_HOME=name)
        yield Path(name)


@contextmanager
def full_hd_window(file: Path):
    window = start_console(file)
    try:
        window.resize(1920, 1080)
        run_for(0.2)
        window.workspace.reset_layout()
        finish_work(window)
        yield window
    finally:
        window.close()


def write_steady_run(path: Path, seconds: int, seed: int = 0, columns: int = 0) -> Path:
    """The built-in plant at full power under 1 % noise, padded to so many `columns`."""
    from npp_console.simulator.batch import simulate
    from npp_console.simulator.commands import simulated_plant
    from npp_console.simulator.scenario import Scenario

    (steady,) = simulate([Scenario(duration=2)])
    others = [f"X{index:04}" for index in range(len(steady.tags), columns)]
    sensors = simulated_plant().plant.sensors
    noisy = np.array([not sensor.states for sensor in sensors] + [True] * len(others))
    draws = np.random.default_rng(seed).standard_normal((seconds + 1, len(noisy)), np.float32)
    levels = np.pad(steady.values[-1], (0, len(others)), constant_values=100)
    values, tags = levels * (1 + 0.01 * draws * noisy), (*steady.tags, *others)
    write_run(Run(np.arange(seconds + 1.0), tags, values, plant=steady.plant), path)
    return path


def run_for(seconds: float) -> None:
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def finish_work(window) -> None:
    """Let the window run as usual until its file is open and, if a recording, all diagnosed."""
    view = window.view
    while view.client.opening or (
        view.history.info.kind == "recording" and not view.history.present.complete
    ):
        run_for(0.05)
    run_for(0.1)


def freezes_during(deeds, window, clock, seconds: float = 0.5) -> dict[str, float]:
    """For each deed, the most milliseconds that the window went without serving its events."""
    pulse, longest = Pulse(clock), {}
    for name, deed in deeds.items():
        pulse.take_longest()
        deed()
        run_for(seconds)
        finish_work(window)
        longest[name] = 1000 * pulse.take_longest()
    pulse.stop()
    return longest


def megabytes(pid: int) -> float:
    """Resident memory, as Linux reports it."""
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def total_megabytes() -> float:
    """Of the window and its workers together."""
    import multiprocessing

    workers = [child.pid for child in multiprocessing.active_children()]
    return sum(megabytes(pid) for pid in (os.getpid(), *workers))


class Pulse:
    """The longest that the window went without serving its events."""

    def __init__(self, clock=time.perf_counter) -> None:
        self._clock, self._last, self._longest = clock, clock(), 0.0
        self._timer = QTimer(interval=4, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._beat)
        self._timer.start()

    def take_longest(self) -> float:
        self._beat()
        longest, self._longest = self._longest, 0.0
        return longest

    def stop(self) -> None:
        self._timer.stop()

    def _beat(self) -> None:
        now = self._clock()
        self._longest, self._last = max(self._longest, now - self._last), now
