"""Times the command line beside its references, and a session's backtracks and memory.

NPPAD_DIR=FOLDER python benchmarks/session.py
"""

import os
import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path

from npp_console.drills.drill import shipped_drills
from npp_console.session.requests import Simulate
from npp_console.simulator.scenario import Action, Scenario

COMMAND = [sys.executable, "-m", "npp_console"]
READ_WITH_PANDAS = "import pandas, sys\nfor file in sys.argv[1:]: pandas.read_csv(file)"
HOURS = 8


def timed(*command):
    """Wall and processor seconds."""
    before, start = os.times(), time.perf_counter()
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    after = os.times()
    used = after.children_user + after.children_system
    return time.perf_counter() - start, used - before.children_user - before.children_system


def compare(name, ours, reference):
    print(
        f"{name}: {ours[0]:.2f} s, {ours[0] / reference[0]:.2f} times its reference "
        f"(processor time: {ours[1]:.2f} s, {ours[1] / reference[1]:.2f} times)"
    )


def command_line():
    files = sorted(Path(os.environ["NPPAD_DIR"]).glob("*/*.csv"))[::2][:400]
    torch = timed(sys.executable, "-c", "import torch")
    compare("--help", timed(*COMMAND, "--help"), torch)
    compare("diagnose, one file", timed(*COMMAND, "diagnose", files[0]), torch)
    pandas = timed(sys.executable, "-c", READ_WITH_PANDAS, *files)
    compare(f"diagnose, {len(files)} files", timed(*COMMAND, "diagnose", "--json", *files), pandas)
    wall, used = timed(*COMMAND, "drill", "check", *shipped_drills())
    print(f"drill check, all shipped drills: {wall:.1f} s (processor time: {used:.1f} s)")


def long_session():
    session = Simulate(Scenario(duration=HOURS * 3600, noise=0.01)).open()
    start = time.process_time()
    session.advance()
    speed = HOURS * 3600 / (time.process_time() - start)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{HOURS} hours simulated and diagnosed: {speed:.0f} times real time, {megabytes:.0f} MB")
    for name, distance in (("within the last 20 minutes", 53), ("further back", 1303)):
        costs = []
        for _ in range(15):
            start = time.process_time()
            session.backtrack(len(session.history) - distance)
            costs.append(1000 * (time.process_time() - start))
            session.submit(Action(control="heaters", value="on"))
        print(f"backtrack {name}: median {statistics.median(costs):.0f} ms, most {max(costs):.0f}")


if __name__ == "__main__":
    command_line()
    long_session()
