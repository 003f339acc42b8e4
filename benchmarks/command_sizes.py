"""Times the commands on a very short, a very long and a very wide run, and on very many.

python benchmarks/command_sizes.py
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

COMMAND = [sys.executable, "-m", "npp_console"]
READ_WITH_PANDAS = "import pandas, sys\nfor file in sys.argv[1:]: pandas.read_csv(file)"
HOUR, WIDE, MANY = 3600, 2200, 1000


def write_tables(folder):
    """Steady running, then a tube rupture, then the state that it left."""
    import numpy as np

    from npp_console.plant.shipped import shipped_folder
    from npp_console.runs.opening import open_run
    from npp_console.runs.run import Run
    from npp_console.runs.writing import write_run

    run = open_run(shipped_folder("sample_runs") / "recordings" / "tube_rupture.h5").run
    random, length = np.random.default_rng(0), len(run.time)

    def write(name, before, event, after=0, columns=0):
        rows = [
            random.integers(0, int(run.label.start), before),
            np.arange(event),
            random.integers(length - 10, length, after),
        ]
        values = run.values[np.concatenate(rows)]
        others = random.normal(50, 1, (len(values), max(columns - len(run.tags), 0)))
        tags = (*run.tags, *(f"X{number}" for number in range(others.shape[1])))
        table = Run(np.arange(len(values)) * 1.0, tags, np.hstack([values, others]))
        write_run(table, folder / f"{name}.csv")

    write("90 s", 0, 91)
    write("24 hours", 12 * HOUR, length, 12 * HOUR - length)
    write("2,200 columns", HOUR - length, length, columns=WIDE)
    write("1 hour", HOUR - length, length)
    write("12 hours", 12 * HOUR - length, length)


def measure(name, *command):
    """Processor time counts all of a command's processes, and memory the largest."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{name} failed.")
    print(f"| {name} | {used.ru_utime + used.ru_stime:.1f} | {used.ru_maxrss / 1024:.0f} |")


def measure_all(folder):
    print("| Command | Processor time, s | Memory, MB |")
    for name in ("90 s", "24 hours", "2,200 columns"):
        file = folder / f"{name}.csv"
        measure(f"{name}: pandas reads it", sys.executable, "-c", READ_WITH_PANDAS, file)
        measure(f"{name}: diagnose", *COMMAND, "diagnose", "--json", file)
        for output in ("report.html", "export.csv"):
            measure(f"{name}: {output}", *COMMAND, "report", file, "--force", "-o", folder / output)
    files = [folder / "90 s.csv"] * MANY
    measure(f"{MANY} files: pandas reads them", sys.executable, "-c", READ_WITH_PANDAS, *files)
    measure(f"{MANY} files: diagnose", *COMMAND, "diagnose", "--json", *files)
    for name in ("1 hour", "12 hours"):
        file, options = folder / f"{name}.csv", ("--record", folder / f"{name}.sqlite")
        measure(f"{name}: follow", *COMMAND, "follow", file, "--until-stale", *options)


if __name__ == "__main__":
    if sys.argv[1:]:
        write_tables(Path(sys.argv[1]))
    else:
        with tempfile.TemporaryDirectory() as scratch:
            # In another process, since a command's peak memory starts from its parent's.
            subprocess.run([sys.executable, __file__, scratch], check=True)
            measure_all(Path(scratch))
