"""A trainee on watch: what a scored drill and an instructor's exercise have in common."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from npp_console.session.commands import Declare
from npp_console.session.wording import Wording
from npp_console.ui.training.parts.strip import Strip
from npp_console.ui.training.sitting import Sitting
from npp_console.ui.training.trainee.declaration import DeclarationPanel, standing_declaration
from npp_console.ui.trends.choice import AUTOMATIC
from npp_console.ui.view_model import Restrictions

if TYPE_CHECKING:
    from npp_console.ui.main_window import MainWindow


class Watch(Sitting):
    undeclared = "Nothing declared yet"

    def __init__(self, window: MainWindow, caption: str, title: str) -> None:
        super().__init__(window)
        assert self.view.history
        self.history, self._title = self.view.history, title
        self.strip, self.declaration = Strip(caption), DeclarationPanel(self.view)
        self.add_strip(self.strip)
        self.add_panel("declare", "Declare", self.declaration, "left")
        if self.history.present.controls:
            self.strip.add_button("Controls", lambda: window.show_panel("controls"), "Ctrl+K")
        self.strip.add_button("Declare…", self.show_declaration, "Say what is happening (F5)")
        self.view.sensor_menu_opening.connect(self._offer_distrust)
        self.view.set_speed(1)
        # What the last trainee was looking at is a clue.
        window.trends.choose(AUTOMATIC)
        window.sensors.search.clear()
        for key in ("alarms", "procedure", "sensors"):
            window.show_panel(key)

    def show_adviser(self, shown: bool) -> None:
        wanted = Restrictions(not shown, lock_seeking=True, lock_faults=True, title=self._title)
        if wanted != self.view.restrictions:
            self.view.restrict(wanted)

    def show_declaration(self) -> None:
        self.window.show_panel("declare")
        panel = self.declaration
        (panel.declare if panel.is_changed else panel.event_box).setFocus()

    def follow(self) -> None:
        self.declaration.follow_journal()
        standing = standing_declaration(self.history)
        if self.declaration.is_changed:
            news = "⚠ Press Declare in its tab to make your choices count"
        elif standing == Declare():
            news = self.undeclared
        elif self.declaration.lacks_location:
            news = "⚠ Your declaration needs a location too"
        else:
            news = Wording(self.history.info).describe(standing)
        self.strip.news.setText(news)

    def end(self) -> None:
        self.view.sensor_menu_opening.disconnect(self._offer_distrust)
        super().end()

    def _offer_distrust(self, menu: QMenu, tag: str) -> None:
        distrusted = self.declaration.distrusts(tag)

        def change() -> None:
            self.declaration.set_distrust(tag, not distrusted)
            self.show_declaration()
            self.declaration.scroll_to(tag)

        menu.addSeparator()
        menu.addAction("Declare it sound again…" if distrusted else "Declare it failed…", change)
