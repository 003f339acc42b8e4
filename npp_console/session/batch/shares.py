"""Cutting a list of files into shares of like work, judged by their sizes alone."""

import os
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby
from pathlib import Path

_MOST_PROCESSES = 4
# Work is counted in bytes of a table. Opening a file costs as much as this many.
_BYTES_PER_FILE = 150_000
_BYTES_PER_SCENARIO = 3_000_000
_LEAST_SHARE = 8_000_000
"""Less work than this is done before another process would have started."""
_MOST_SHARE = 90_000_000
"""It bounds the memory, and the wait for the next results."""


def rounds_of_shares(files: Iterable[str]) -> Iterator[list[list[str]]]:
    """Each round has up to one share for each core. Joined up, they are the files in order."""
    cores = min(_usable_cores(), _MOST_PROCESSES)
    gathered: list[tuple[str, int]] = []
    total = 0
    for file in files:
        gathered.append((file, work := _work(Path(file))))
        total += work
        if total >= cores * _MOST_SHARE:
            yield _split(gathered, cores)
            gathered, total = [], 0
    if gathered:
        yield _split(gathered, cores)


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _work(path: Path) -> int:
    if path.suffix.lower() == ".toml":
        return _BYTES_PER_SCENARIO
    try:
        return _BYTES_PER_FILE + path.stat().st_size
    except OSError, ValueError:
        return _BYTES_PER_FILE


def _split(gathered: list[tuple[str, int]], cores: int) -> list[list[str]]:
    ends = list(accumulate(work for _, work in gathered))
    count = min(max(ends[-1] // _LEAST_SHARE, 1), cores)
    # A file goes to the share in which its middle lies.
    placed = [
        ((end - work // 2) * count // ends[-1], file)
        for (file, work), end in zip(gathered, ends, strict=True)
    ]
    return [[file for _, file in share] for _, share in groupby(placed, key=lambda pair: pair[0])]
