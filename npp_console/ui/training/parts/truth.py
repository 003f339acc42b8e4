"""True values beside the readings, for the instructor and the debrief."""

from collections.abc import Callable, Collection

from PySide6.QtWidgets import QLineEdit

from npp_console.session.history import History
from npp_console.simulator.hidden import HIDDEN
from npp_console.ui.panel import Panel
from npp_console.ui.training.parts.layouts import column
from npp_console.ui.training.parts.table import Column, Line, Table
from npp_console.ui.units import MISSING
from npp_console.ui.view_model import ViewModel

_QUANTITIES = {quantity.name: quantity for quantity in HIDDEN}


class TruthPanel(Panel):
    """Failed sensors come first, then the sound ones, then what no instrument shows."""

    interval = 0.5

    def __init__(self, view: ViewModel, failed: Callable[[], Collection[str]]) -> None:
        super().__init__(view)
        self._failed = failed
        self.search = QLineEdit(placeholderText="Search by tag or name", clearButtonEnabled=True)
        self.search.textChanged.connect(self.refresh)
        self.table: Table[str] = Table(
            Column("Tag", "CORE_UNCOVERED"),
            Column("Quantity"),
            Column("Reading", "8,888.8 kg/s", numeric=True),
            Column("True", "8,888.8 kg/s", numeric=True),
            empty="No true values to show.",
        )
        self.setLayout(column(self.search, self.table))

    def redraw(self) -> None:
        history = self.view.history
        assert history
        failed, wanted = self._failed(), self.search.text().casefold().split()
        sensors = self._sensor_lines(history, failed)
        lines = [
            *(line for line in sensors if line.thing in failed),
            *(line for line in sensors if line.thing not in failed),
            *self._hidden_lines(history),
        ]
        self.table.show_lines(
            [line for line in lines if all(word in _label(line) for word in wanted)]
        )

    def _sensor_lines(self, history: History, failed: Collection[str]) -> list[Line[str]]:
        view, truth = self.view, history.steps.truth
        if truth is None:
            return []
        readings, true_values = history.readings[view.step].tolist(), truth[view.step].tolist()
        return [
            Line(
                sensor.tag,
                (
                    sensor.tag,
                    f"✗ Failed: {sensor.name}" if sensor.tag in failed else sensor.name,
                    view.units.text(sensor, reading),
                    view.units.text(sensor, true),
                ),
                view.theme.suspect.ink if sensor.tag in failed else "",
            )
            for sensor, reading, true in zip(
                history.info.sensors, readings, true_values, strict=True
            )
        ]

    def _hidden_lines(self, history: History) -> list[Line[str]]:
        if (hidden := history.steps.hidden) is None:
            return []
        lines = []
        for name, value in zip(history.info.hidden_names, hidden[self.view.step], strict=False):
            quantity = _QUANTITIES[name]
            unit = self.view.units.of(quantity.unit)
            true = f"{value * unit.scale + unit.offset:z,.1f} {unit.symbol}".replace("-", "−")
            lines.append(Line(name, (name, quantity.meaning, MISSING, true.strip())))
        return lines


def _label(line: Line[str]) -> str:
    return " ".join(line.cells[:2]).casefold()
