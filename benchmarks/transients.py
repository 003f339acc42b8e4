"""Runs the transients that ANSI/ANS-3.5 names for training simulators, and plots them.

python benchmarks/transients.py
"""

from pathlib import Path

from matplotlib.figure import Figure

from npp_console.simulator.batch import simulate
from npp_console.simulator.scenario import Action, Initial, LoadChange, Malfunction, Scenario

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "transients.png"
START = 30
COLUMNS = {
    "Power, %": ["POWER_1"],
    "Coolant pressure, MPa": ["RCS_P"],
    "Pressurizer level, %": ["PZR_L_1"],
    "Hot and cold leg A, °C": ["THOT_A", "TCOLD_A"],
    "Steam A and B, MPa": ["SG_P_A", "SG_P_B"],
    "Level A and B, %": ["SG_L_A_1", "SG_L_B_1"],
}


def event(name, **details):
    return Malfunction(event=name, at=START, **details)


def on_all_loops(control, value):
    return [Action(control=f"{control}_{loop}", value=value, at=START) for loop in "abc"]


def transient(*commands, power=100):
    return Scenario(initial=Initial(power=power)).with_commands(commands)


TRANSIENTS = {
    "Manual trip": transient(Action(control="reactor_trip", at=START)),
    "All main feed\npumps trip": transient(event("loss_of_feedwater", mode="main_feed")),
    "All steam isolation\nvalves shut": transient(*on_all_loops("msiv", "shut")),
    "All coolant\npumps trip": transient(*on_all_loops("rcp", "stop")),
    "Coolant pump A\ntrips": transient(event("rcp_trip")),
    "Turbine trip\nat 48 %": transient(event("turbine_trip"), power=48),
    "100-75-100 % at\n5 % a minute": transient(
        LoadChange(to=75, rate=5, at=START), LoadChange(to=100, rate=5, at=450)
    ),
    "Largest LOCA, no\noffsite power": transient(
        event("loca", size=8000), event("loss_of_offsite_power")
    ),
    "Largest steam\nbreak inside": transient(event("steam_break_inside", size=1400)),
    "Relief valve open,\nno high-head pumps": transient(
        event("porv_leak", size=100), Action(control="high_head_pumps", value="stop")
    ),
    "Half the load\nrejected": transient(event("load_rejection", size=50)),
}


def main():
    figure = Figure(figsize=(15, 17), layout="constrained")
    grid = figure.subplots(len(TRANSIENTS), len(COLUMNS), sharex=True)
    for name, run, row in zip(TRANSIENTS, simulate(list(TRANSIENTS.values())), grid, strict=True):
        print(" ".join(name.split()), "-", " ".join(run.notes) or "ran to its end")
        row[0].set_ylabel(name)
        for axes, tags in zip(row, COLUMNS.values(), strict=True):
            for values, style in zip(run.columns(tags).T, ("-", "--"), strict=False):
                axes.plot(run.time, values, style, linewidth=1.2)
            axes.grid(alpha=0.3)
    for top, bottom, title in zip(grid[0], grid[-1], COLUMNS, strict=True):
        top.set_title(title, fontsize=10)
        bottom.set_xlabel("s")
    figure.savefig(PICTURE, dpi=80)


if __name__ == "__main__":
    main()
