"""One line of news under the banner: what is loading, what was saved, what a reader noted."""

from PySide6.QtWidgets import QFrame, QHBoxLayout

from npp_console.ui.widgets import ElidedLabel, tool_button


class NoticeBar(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "notice")
        self.label = ElidedLabel()
        dismiss = tool_button("×", "Dismiss", self.hide)
        dismiss.setAutoRaise(True)
        row = QHBoxLayout(self)
        row.setContentsMargins(10, 0, 2, 0)
        row.addWidget(self.label, 1)
        row.addWidget(dismiss)
        self.hide()

    def tell(self, text: str) -> None:
        self.label.setText(text)
        self.setVisible(bool(text))
