"""What the trends show: a preset, the user's own pick, or whatever suits the diagnosis."""

from npp_console.plant.errors import InputError
from npp_console.plant.trend_presets import Lanes, TrendPresets, load_trend_presets
from npp_console.session.history import SourceInfo
from npp_console.session.wording import event_name
from npp_console.ui.moment import flags_now, verdict_now
from npp_console.ui.trends.lanes import grouped, with_tags
from npp_console.ui.view_model import ViewModel

AUTOMATIC = "Automatic"
OWN = "Your selection"
_OVERVIEW_LANES = 6


class LaneChoice:
    def __init__(self, view: ViewModel, info: SourceInfo) -> None:
        self._view, self._info = view, info
        self.name = AUTOMATIC
        self._chosen: Lanes = ()
        self.problem = ""
        """Why the plant's presets could not be read."""
        try:
            self._presets = load_trend_presets(info.folder) if info.folder else TrendPresets()
        except InputError as error:
            self._presets, self.problem = TrendPresets(), str(error)
        self._overview = self._presets.overview or grouped(info.sensors)[:_OVERVIEW_LANES]

    def by_system(self) -> dict[str, Lanes]:
        sensors = self._info.sensors
        groups = dict.fromkeys(sensor.group for sensor in sensors)
        return {"Overview": self._overview} | {
            group: grouped(sensor for sensor in sensors if sensor.group == group)
            for group in groups
        }

    def by_event(self) -> dict[str, Lanes]:
        plant = self._view.plant
        return {event_name(plant, event): lanes for event, lanes in self._presets.events.items()}

    def choose(self, name: str, lanes: Lanes = ()) -> None:
        self.name, self._chosen = name, lanes

    def lanes(self) -> Lanes:
        if self.name != AUTOMATIC:
            return self._chosen
        verdict = verdict_now(self._view)
        lanes = self._presets.events.get(verdict.id) if verdict else None
        flagged = [flag.tag for flag in flags_now(self._view)]
        lanes = lanes or self._overview
        return with_tags(lanes, flagged, self._info) if flagged else lanes
