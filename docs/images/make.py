"""Takes the manual's screenshots of the real window.

    xvfb-run -s "-screen 0 1920x1080x24" python docs/images/make.py [--review FOLDER]

--review instead writes every scene at both sizes and in both themes, to be looked over.
"""

import argparse
import os
import tempfile
from itertools import product
from pathlib import Path

HERE = Path(__file__).parent
LARGE, SMALL = (1920, 1080), (1366, 768)
MANUAL = {
    "console": ("rupture", (1600, 900), "light"),
    "console-normal": ("normal", SMALL, "light"),
    "console-dark": ("loca", SMALL, "dark"),
}


def scenes():
    """Each scene's scenario, and the time at which it is pictured."""
    from npp_console.simulator.scenario import Malfunction, Scenario, load_scenario
    from npp_console.ui.panels.samples import FIRST_SAMPLE

    def sample(name):
        return load_scenario(FIRST_SAMPLE.with_name(f"{name}.toml"))

    pair = (Malfunction(event="circulating_water", at=60), Malfunction(event="porv_leak", at=60))
    return {
        "normal": (Scenario(title="Full power", noise=0.01), 570),
        "rupture": (load_scenario(FIRST_SAMPLE), 540),
        "loca": (sample("loca"), 540),
        "unknown": (Scenario(title="Two events at once", noise=0.01, malfunction=pair), 300),
        "flood": (sample("loca_large"), 240),
        "red-path": (sample("loss_of_feedwater"), 300),
    }


def picture(window, size, theme, path):
    from PySide6.QtTest import QTest

    from npp_console.ui.theme import THEMES

    window.set_appearance(THEMES[theme], window.view.units)
    window.resize(*size)
    QTest.qWait(100)
    window.workspace.reset_layout()
    QTest.qWait(100)
    window.view.settle()
    QTest.qWait(100)
    window.grab().save(str(path))


def main():
    from npp_console.session.requests import Simulate
    from npp_console.ui.app import start_console

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--review", type=Path)
    review = parser.parse_args().review
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(NPP_CONSOLE_SETTINGS=home, XDG_DATA_HOME=home)
        window = start_console(None)
        for scene, (scenario, seconds) in scenes().items():
            wanted = {HERE / name: rest for name, (of, *rest) in MANUAL.items() if of == scene}
            if review:
                looks = product((LARGE, SMALL), ("light", "dark"))
                wanted = {review / f"{scene}-{look[0][0]}-{look[1]}": look for look in looks}
            if wanted:
                window.view.open(Simulate(scenario), play=False)
                window.view.settle()
                window.view.seek(seconds)
                window.view.settle()
            for path, (size, theme) in wanted.items():
                picture(window, size, theme, path.with_suffix(".png"))
        window.close()


if __name__ == "__main__":
    main()
