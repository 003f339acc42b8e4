"""Takes the screenshots of the training windows, by playing a drill.

xvfb-run -s "-screen 0 1920x1080x24" python docs/images/make_training.py
"""

import os
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
SIZE = (1366, 768)


def picture(window, name, widget=None):
    from PySide6.QtTest import QTest

    for _ in range(3):
        window.view.settle()
        QTest.qWait(100)
    (widget or window).grab().save(str(HERE / f"{name}.png"))


def run_to(view, seconds):
    view.pause()
    view.client.seek(seconds)
    view.settle()


def main():
    from npp_console.drills.attempt import Attempt, assign
    from npp_console.drills.drill import shipped_drills
    from npp_console.session.commands import Bookmark, Declare
    from npp_console.simulator.commands import Action
    from npp_console.ui.app import start_console
    from npp_console.ui.training.instructor.station import Station
    from npp_console.ui.training.menu import TrainingMenu

    window = start_console(None)
    view, course = window.view, window.findChild(TrainingMenu).course
    window.resize(*SIZE)
    view.settle()
    window.workspace.reset_layout()
    [path] = [path for path in shipped_drills() if "night-shift" in path.name]
    assignment = assign(path, adviser="after_commit")
    # Trainees read the manual, so it must not pair a drill's title with its answer.
    drill = assignment.drill.model_copy(update={"title": "An example"})
    course.play(Attempt.new("Trainee", assignment.model_copy(update={"drill": drill})))
    view.settle()
    run_to(view, 80)
    window.show_panel("mimic")
    view.show_controls("heaters", "spray", "porv_1")
    picture(window, "drill")

    view.send(Declare(event="spray_valve_open", procedure="AOP-5"))
    run_to(view, 95)
    view.send(Action(control="spray", value=0))
    run_to(view, 120)
    view.send(Bookmark(note="Pressure is recovering"), by="instructor")
    station = Station(course)
    station.resize(*SIZE)
    station.show()
    course.changed.emit()
    picture(window, "station", station)
    station.close()

    run_to(view, course.drill.attempt.drill.end)
    picture(window, "debrief")
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(NPP_CONSOLE_SETTINGS=home, XDG_DATA_HOME=home)
        main()
