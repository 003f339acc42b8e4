"""The window's longest freezes on very short, very long and very wide runs, and on many records.

xvfb-run -s "-screen 0 1920x1080x24" python benchmarks/window_sizes.py [--cpu] [CASE...]
"""

import argparse
import time
from contextlib import closing
from functools import partial

COLUMNS, RECORDS, LIMIT_MILLISECONDS = 2200, 500, 100
PANELS = ("confidence", "mimic", "trends", "log", "alarms", "safety", "why", "controls", "sensors")
WORST_SHOWN = 4
CASES = ("short", "day", "wide", "table", "records")


def tour(window, path, trends_only=False):
    """What a user does with a run, each as a deed."""
    from window_rig import run_for

    from npp_console.runs.faults import SensorFault

    view, trends, search = window.view, window.trends, window.sensors.search

    def set_span(span):
        view.timeline.span = span
        view.mark_dirty()

    def play_fast():
        view.seek(0.9 * view.history.time[-1])
        view.set_speed(100)
        view.play()

    def fail_a_sensor():
        view.seek(0.1 * view.history.time[-1])
        view.send(SensorFault(tag=view.history.model.tags[0], kind="failed_high"))

    def plot_last_system():
        trends.tools.presets.aboutToShow.emit()
        items = [item for item in trends.tools.presets.actions() if item.text() and not item.menu()]
        *_, last_system, _empty = items
        last_system.trigger()

    def lay_over():
        trends.compare_with(path)
        while trends.overlay is None:
            run_for(0.05)

    return {
        "opening": partial(window.open, path, trends_only=trends_only),
        **({} if trends_only else {"failing a sensor": fail_a_sensor}),
        "going to the end": window.commands.find("Go to the newest step").trigger,
        "showing the whole run": partial(set_span, None),
        **{f"showing {panel}": partial(window.show_panel, panel) for panel in PANELS},
        "changing the units": window.commands.find("US units").trigger,
        "searching": partial(search.setText, "n"),
        "plotting all matches": search.returnPressed.emit,
        "clearing the search": search.clear,
        "playing at 100 times": play_fast,
        "plotting a system": plot_last_system,
        "laying the run over itself": lay_over,
        "seeking back": lambda: view.seek(0.5 * view.history.time[-1]),
        "showing 10 minutes": partial(set_span, 600),
        "choosing Automatic": window.commands.find("Automatic selection").trigger,
    }


def store_records() -> None:
    """All one trainee's, which is the worst case, and of every shipped drill in turn."""
    from npp_console.drills.attempt import Attempt, assign
    from npp_console.drills.drill import shipped_drills
    from npp_console.drills.records import Records
    from npp_console.drills.score import Score, ScoreLine
    from npp_console.session.commands import Declare, Entry

    line = ScoreLine(section="Plant", text="A line", met=False, required=True, points=0, possible=9)
    counts = ("wrong_calls", "sensors_caught", "sensors_blamed", "hints", "backtracks")
    score = Score(passed=False, points=0, lines=(line,) * 10, **dict.fromkeys(counts, 0))
    entries = [Entry(step, step, Declare(event="loca")) for step in range(30)]
    records, assignments = Records(), [assign(path) for path in shipped_drills()]
    for index in range(RECORDS):
        attempt = Attempt.new("Ada", assignments[index % len(assignments)])
        attempt = attempt.with_entries(entries, attempt.drill.end)
        with closing(records.file_of(attempt)) as file:
            file.save(attempt.model_copy(update={"finished": True, "score": score}), "finished")


def training(window):
    from PySide6.QtWidgets import QApplication

    def open_dialog(item):
        if dialog := QApplication.activeModalWidget():
            dialog.reject()
        window.commands.find(item).trigger()

    window.preferences.store("trainee", "Ada")
    items = ("Resume a drill…", "Start a drill…", "Records…", "Surprise me…")
    return {item.removesuffix("…"): partial(open_dialog, item) for item in items}


def prepared(case, folder):
    """The case's name, and what gives its deeds for a window."""
    from window_rig import HOUR, write_steady_run

    if case == "records":
        store_records()
        return f"{RECORDS} training records", training
    name, seconds, columns = {
        "short": ("90 seconds", 90, 0),
        "day": ("24 hours", 24 * HOUR, 0),
        "wide": (f"An hour of {COLUMNS:,} columns", HOUR, COLUMNS),
        "table": ("The same as trends only", HOUR, COLUMNS),
    }[case]
    path = write_steady_run(folder / f"{case}.h5", seconds, columns=columns)
    return name, partial(tour, path=path, trends_only=case == "table")


def main() -> None:
    from window_rig import freezes_during, full_hd_window, scratch_home, write_steady_run

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cpu", action="store_true", help="count processor time")
    parser.add_argument("cases", nargs="*", default=CASES, help=", ".join(CASES))
    options = parser.parse_args()
    clock = time.thread_time if options.cpu else time.perf_counter
    print("| Input | Longest freezes, ms | Target | |\n|---|---|---|---|")
    with scratch_home() as folder:
        first = write_steady_run(folder / "first.h5", 10)
        for case in options.cases:
            name, deeds = prepared(case, folder)
            with full_hd_window(first) as window:
                pause = 2 if case == "records" else 0.25
                longest = freezes_during(deeds(window), window, clock, pause)
            worst = sorted(longest, key=longest.get, reverse=True)[:WORST_SHOWN]
            each = "; ".join(f"{deed} {longest[deed]:.0f}" for deed in worst)
            met = "met" if longest[worst[0]] <= LIMIT_MILLISECONDS else "MISSED"
            print(f"| {name} | {each} | {LIMIT_MILLISECONDS} ms | {met} |")


if __name__ == "__main__":
    main()
