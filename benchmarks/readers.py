"""Times the reader on tables of the usual size and of ten times that, beside pandas.

python benchmarks/readers.py
"""

import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd

from npp_console.runs.opening import open_trends

USUAL_ROWS, COLUMNS = 3600, 100
REPEATS = 3


def forms(rows):
    """For each form of table: how to write it, and the options with which pandas reads it."""
    values = np.random.default_rng(0).normal(300, 50, (rows, COLUMNS)).round(4)
    table = pd.DataFrame(values, columns=[f"S{number}" for number in range(COLUMNS)])
    table.index.name = "time"
    stamped = table.set_axis(pd.date_range("2024-03-14", periods=rows, freq="s", name="time"))
    german = {"sep": ";", "decimal": ","}
    long = table.melt(var_name="tag", ignore_index=False)
    return {
        "clean": (table.to_csv(), {}),
        "decimal commas": (table.to_csv(**german), german),
        "stamps, status words": (stamped.to_csv().replace(",300.", ",Bad"), {"low_memory": False}),
        "quoted, newest first": (table[::-1].to_csv(quoting=1), {}),
        "long format": (long.to_csv(), {}),
    }


def milliseconds(read, *arguments, **options):
    spent = []
    for _ in range(REPEATS):
        started = time.process_time()
        read(*arguments, **options)
        spent.append(time.process_time() - started)
    return 1000 * min(spent)


def array_megabytes(path):
    """The peak of what Python and numpy hold; polars' own buffers are not seen."""
    tracemalloc.start()
    open_trends(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


if __name__ == "__main__":
    print(f"{'Table':<22}{'Rows':>7}{'Ours, ms':>10}{'pandas, ms':>12}{'Arrays, MB':>12}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for rows in (USUAL_ROWS, 10 * USUAL_ROWS):
            for name, (text, options) in forms(rows).items():
                path.write_text(text)
                ours = milliseconds(open_trends, path)
                theirs = milliseconds(pd.read_csv, path, **options)
                print(
                    f"{name:<22}{rows:>7}{ours:>10.0f}{theirs:>12.0f}{array_megabytes(path):>12.0f}"
                )
