"""What every system obeys in a scan, besides its own instruments."""

from typing import NamedTuple

from npp_console.simulator.pwr3.inputs import Defects, Panel
from npp_console.simulator.pwr3.protection import Protection


class Orders(NamedTuple):
    panel: Panel
    signals: Protection
    defects: Defects
