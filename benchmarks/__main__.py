"""Runs every speed benchmark in turn, each in a process of its own: `make bench`.

NPPAD_DIR must name the folder of NPPAD's runs. The machine should be doing nothing else.
"""

import compileall
import os
import subprocess
import sys
from pathlib import Path

SCRIPTS = ("pipeline", "session", "command_sizes", "window", "window_sizes", "simulator")

if not os.environ.get("NPPAD_DIR"):
    sys.exit("Set NPPAD_DIR to the folder of NPPAD's CSV runs.")
# As installing does, so that no start-up is timed with its compilation.
compileall.compile_dir(Path(__file__).parents[1] / "npp_console", quiet=1)
for name in SCRIPTS:
    print(f"== {name}", flush=True)
    subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py")], check=True)
