"""A shift in a real window. Exits with 1 on an error, a leftover, or memory that grows.

xvfb-run -s "-screen 0 1920x1080x24" python benchmarks/soak.py [--hours 8] [--files 50]
"""

import argparse
import gc
import multiprocessing
import random
import sys
import threading
import time

ALLOWED_GROWTH_MB = 25
SECONDS_WITHOUT_PROGRESS = 30


def play_a_shift(window, hours: float) -> list[str]:
    """Simulate at top speed, with seeks, backtracks and changes of theme on the way."""
    from window_rig import HOUR, finish_work, run_for, total_megabytes

    from npp_console.session.requests import Simulate
    from npp_console.simulator.scenario import LoadChange, Scenario
    from npp_console.ui.view_model import SPEEDS

    changes = [LoadChange(at=HOUR * hour + 300, to=100 if hour % 2 else 80) for hour in range(8)]
    view, chance = window.view, random.Random(0)
    view.open(Simulate(Scenario(duration=hours * HOUR, noise=0.01).with_commands(changes)))
    finish_work(window)
    view.set_speed(SPEEDS[-1])
    furthest, moved_at, rounds, backtracks = 0.0, time.monotonic(), 0, []
    while not view.client.at_end:
        view.play()
        run_for(2)
        now, rounds = view.time, rounds + 1
        if now > furthest:
            furthest, moved_at = now, time.monotonic()
        elif time.monotonic() - moved_at > SECONDS_WITHOUT_PROGRESS:
            return [f"the simulation hung at {now:.0f} s"]
        view.seek(chance.uniform(0, now))
        run_for(0.05)
        view.seek(now)
        if rounds % 3 == 0 and not view.client.at_end:
            view.pause()
            view.client.wait()
            began = time.perf_counter()
            view.client.backtrack(now - chance.uniform(0, 60))
            view.settle()
            backtracks.append(1000 * (time.perf_counter() - began))
            window.commands.find("Dark theme").trigger()
    print(
        f"{view.time / HOUR:.2f} hours simulated, with {rounds} seeks: {total_megabytes():.0f} MB"
    )
    if backtracks:
        print(f"{len(backtracks)} backtracks, the slowest {max(backtracks):.0f} ms (target 50 ms)")
    reason = view.client.stale or view.history.present.stop_reason
    return [reason] if reason else []


def open_files_in_turn(window, folder, count: int) -> list[str]:
    from window_rig import HOUR, finish_work, total_megabytes, write_steady_run

    paths = [write_steady_run(folder / f"{seed}.h5", HOUR // 2, seed) for seed in range(3)]
    sizes = []
    for index in range(count):
        window.open(paths[index % len(paths)])
        finish_work(window)
        window.view.seek(HOUR)
        finish_work(window)
        gc.collect()
        sizes.append(total_megabytes())
    settled = sizes[count // 5]
    print(
        f"{count} files: {settled:.0f} MB after number {count // 5 + 1}, {sizes[-1]:.0f} at the end"
    )
    return ["memory grows with each file"] if sizes[-1] - settled > ALLOWED_GROWTH_MB else []


def close_while_busy(folder, short_run) -> None:
    from window_rig import HOUR, full_hd_window, run_for, write_steady_run

    from npp_console.ui.panels.samples import SAMPLES

    long_run = write_steady_run(folder / "shift.h5", 8 * HOUR)
    for doing, begin in {
        "loading": lambda window: window.open(long_run),
        "training": lambda window: start_training(window, folder),
        "a drill": lambda window: start_drill(window, min((SAMPLES / "drills").glob("*.toml"))),
    }.items():
        with full_hd_window(short_run) as window:
            begin(window)
            run_for(1)
            began = time.perf_counter()
        print(f"Closed during {doing} in {time.perf_counter() - began:.2f} s")


def start_training(window, folder) -> None:
    from window_rig import write_steady_run

    from npp_console.ui.importing.train_dialog import TrainDialog

    for index, event in enumerate(["normal", "other"] * 3):
        (folder / "runs" / event).mkdir(parents=True, exist_ok=True)
        write_steady_run(folder / "runs" / event / f"{index}.csv", 120, index)
    window.commands.find("Train a plant…").trigger()
    dialog = window.findChild(TrainDialog)
    dialog.runs.setText(str(folder / "runs"))
    dialog.output.setText(str(folder / "plant"))
    dialog.train_button.click()


def start_drill(window, path) -> None:
    from window_rig import finish_work

    from npp_console.drills.attempt import Attempt, assign
    from npp_console.drills.jobs import PlayDrill

    window.view.open(PlayDrill(Attempt.new("Soak", assign(path))))
    finish_work(window)


def main() -> None:
    from window_rig import full_hd_window, scratch_home, write_steady_run

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=float, default=8)
    parser.add_argument("--files", type=int, default=50)
    options = parser.parse_args()
    faults: list[str] = []

    def note_error(*error) -> None:
        faults.append(repr(error[1]))
        sys.__excepthook__(*error)

    sys.excepthook = note_error
    with scratch_home() as folder:
        short_run = write_steady_run(folder / "short.h5", 60)
        with full_hd_window(short_run) as window:
            faults += play_a_shift(window, options.hours)
            faults += open_files_in_turn(window, folder, options.files)
        close_while_busy(folder, short_run)
        if (log := window.preferences.log_path).exists():
            faults.append(log.read_text(encoding="utf-8"))
    faults += [f"left running: {one.name}" for one in multiprocessing.active_children()]
    faults += [f"left running: {one.name}" for one in threading.enumerate()[1:]]
    print("\n".join(faults) or "No error, no hang, nothing left running, no growth.")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
