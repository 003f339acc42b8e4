"""The window's speed and memory, each figure beside its reference.

    xvfb-run -s "-screen 0 1920x1080x24" python benchmarks/window.py [--cpu] [--quick]

--cpu counts processor time instead of the clock's, for a machine that is doing other work.
"""

import argparse
import compileall
import statistics
import subprocess
import sys
import time
from pathlib import Path

TRACES, SPEED, FRAME_SECONDS = 24, 60, 1 / 30

REPORT_TIME = "import time; print(time.time(), time.process_time(), flush=True)"
IMPORT_QT = f"import PySide6.QtWidgets, pyqtgraph; {REPORT_TIME}"
SHOW_WINDOW = f"""
import npp_console.cli.main
from npp_console.cli.desktop import require_qt_libraries
require_qt_libraries()
from npp_console.ui.app import start_console
window = start_console(None)
from PySide6.QtWidgets import QApplication
while not window.windowHandle().isExposed():
    QApplication.processEvents()
{REPORT_TIME}
window.close()
"""


def report(what: str, ours: float, unit: str, target: str, met: bool, reference: str = "") -> None:
    print(f"| {what} | {ours:.1f} {unit} | {reference} | {target} | {'met' if met else 'MISSED'} |")


def start_up(cpu: bool, repeats: int) -> None:
    def seconds(code: str) -> float:
        began = time.time()
        printed = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)
        ended, used = map(float, printed.stdout.split())
        return used if cpu else ended - began

    # As installing does; a checkout may not have been compiled yet.
    compileall.compile_dir(Path(__file__).parents[1] / "npp_console", quiet=1)
    pairs = [(seconds(SHOW_WINDOW), seconds(IMPORT_QT)) for _ in range(repeats)]
    ours, theirs = (1000 * statistics.median(times) for times in zip(*pairs, strict=True))
    reference = f"{theirs:.0f} ms to import PySide6 and pyqtgraph; ratio {ours / theirs:.2f}"
    report("Window on screen", ours, "ms", "1.5 times", ours <= 1.5 * theirs, reference)


def timed(work, clock, count: int, pace: float = 0.0) -> list[float]:
    """Milliseconds for each call of `work`, with the painting that it causes."""
    from PySide6.QtWidgets import QApplication

    times = []
    for index in range(count):
        began, began_by_wall = clock(), time.perf_counter()
        work(index)
        QApplication.processEvents()
        times.append(1000 * (clock() - began))
        time.sleep(max(0.0, pace - (time.perf_counter() - began_by_wall)))
    return sorted(times)


def plain_pyqtgraph_frames(history, lanes, span, clock, count: int) -> list[float]:
    import pyqtgraph

    canvas = pyqtgraph.GraphicsLayoutWidget(size=(1920, 1080))
    plots = [canvas.addPlot(row=row, col=0) for row in range(len(lanes))]
    curves = [(plot.plot(), tag) for plot, lane in zip(plots, lanes, strict=True) for tag in lane]
    canvas.show()

    def frame(index: int) -> None:
        end = len(history) - 2 * (count - index)
        for curve, tag in curves:
            curve.setData(history.time[:end], history.readings[:end, history.info.column[tag]])
        for plot in plots:
            plot.setXRange(end - (span or end), end)

    timed(frame, clock, 2)
    times = timed(frame, clock, count)
    canvas.close()
    return times


def frames_and_seeks(window, clock, count: int) -> None:
    import numpy as np
    from PySide6.QtCore import Qt, QTimer

    from npp_console.ui.trends.lanes import grouped

    view, history = window.view, window.view.history
    analogue = (sensor for sensor in history.info.sensors if not sensor.states)
    lanes = tuple(lane for lane in grouped(analogue) if len(lane) == 3)[: TRACES // 3]
    window.trends.choose("Benchmark", lanes)
    # The frames are driven from here, so that each can be timed.
    timer = view.findChild(QTimer, options=Qt.FindChildOption.FindDirectChildrenOnly)
    timer.stop()
    for name, span, both in (
        ("24 traces over 10 minutes", 600, False),
        ("24 traces over 8 hours", None, False),
        ("24 sensors, each raw and filtered, over 10 minutes", 600, True),
    ):
        view.timeline.span, window.trends.options.filtered = span, both
        view.seek(history.time[-1] - 2 * SPEED * count * FRAME_SECONDS)
        view.set_speed(SPEED)
        view.play()
        timed(lambda _: view.tick(), clock, 3)
        ours = timed(lambda _: view.tick(), clock, count, FRAME_SECONDS)
        view.pause()
        plain = statistics.median(plain_pyqtgraph_frames(history, lanes, span, clock, count // 30))
        median, slow = statistics.median(ours), ours[int(0.95 * count)]
        reference = f"{plain:.0f} ms with plain pyqtgraph; {plain / median:.0f} times faster"
        report(f"Frame, {name}: median", median, "ms", "2 times", plain >= 2 * median, reference)
        report(f"Frame, {name}: 95th percentile", slow, "ms", "16 ms", slow <= 16)

    view.timeline.span = 600
    targets = np.random.default_rng(0).uniform(0, history.time[-1], count // 5)
    seeks = timed(lambda index: (view.seek(targets[index]), view.tick()), clock, len(targets), 0.05)
    report("Seek, the slowest", seeks[-1], "ms", "50 ms", seeks[-1] <= 50)
    timer.start()


def freezes(window, clock, long_run, folder) -> None:
    from window_rig import freezes_during

    from npp_console.runs.faults import SensorFault
    from npp_console.ui.panels.samples import FIRST_SAMPLE

    view, commands = window.view, window.commands
    tag = view.plant.tags[0]
    deeds = {
        "opening 8 hours": lambda: window.open(long_run),
        "failing a sensor": lambda: view.send(SensorFault(tag=tag, kind="step")),
        "changing the theme": commands.find("Dark theme").trigger,
        "changing the units": commands.find("US units").trigger,
        "resetting the layout": commands.find("Reset the layout").trigger,
        "exporting data": lambda: window.files.export(folder / "export.csv"),
        "exporting a picture": lambda: window.files.export(folder / "export.png"),
        "starting a simulation": lambda: window.open(FIRST_SAMPLE),
        "opening the scenario dialog": window.compose_scenario,
    }
    longest = freezes_during(deeds, window, clock)
    worst = max(longest.values())
    each = "; ".join(f"{name} {value:.0f}" for name, value in longest.items())
    report("Longest freeze", worst, "ms", "100 ms", worst <= 100, each)


def main() -> None:
    from window_rig import HOUR, full_hd_window, scratch_home, total_megabytes, write_steady_run

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cpu", action="store_true")
    parser.add_argument("--quick", action="store_true")
    options = parser.parse_args()
    clock = time.thread_time if options.cpu else time.perf_counter
    print("| What | Measured | Beside | Target | |\n|---|---|---|---|---|")
    with scratch_home() as folder:
        start_up(options.cpu, 2 if options.quick else 7)
        long_run = write_steady_run(folder / "shift.h5", 8 * HOUR)
        with full_hd_window(long_run) as window:
            memory = total_megabytes()
            report("Memory with 8 hours, window and worker", memory, "MB", "700 MB", memory <= 700)
            frames_and_seeks(window, clock, 60 if options.quick else 300)
            freezes(window, clock, long_run, folder)


if __name__ == "__main__":
    main()
