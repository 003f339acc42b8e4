"""Pages of prose, such as a briefing. Every word goes in escaped, so text stays text."""

from collections.abc import Iterable
from html import escape

from PySide6.QtWidgets import QFrame, QTextBrowser

from npp_console.ui.theme import Theme


class Page:
    def __init__(self, theme: Theme) -> None:
        self.theme = theme
        self._blocks: list[str] = []

    @property
    def markup(self) -> str:
        return "".join(self._blocks)

    def title(self, text: str, colour: str = "") -> None:
        self._block(
            text, f"font-size: xx-large; font-weight: 700; color: {colour or self.theme.text}"
        )

    def note(self, text: str) -> None:
        self._block(text, f"margin-top: 2px; color: {self.theme.muted}")

    def heading(self, text: str) -> None:
        # Qt drops the top margin of a paragraph that follows a table, but not that of a table.
        style = f"font-size: small; font-weight: 700; color: {self.theme.muted}"
        self._blocks.append(
            f"<table cellspacing='0' style='margin-top: {14 if self._blocks else 2}px'>"
            f"<tr><td><span style='{style}'>{escape(text.upper())}</span></td></tr></table>"
        )

    def lead(self, text: str) -> None:
        self._block(text, "margin-top: 4px; font-weight: 700")

    def prose(self, text: str) -> None:
        for paragraph in filter(None, map(str.strip, text.split("\n\n"))):
            self._block(paragraph, "margin-top: 6px; line-height: 115%")

    def bullets(self, texts: Iterable[str]) -> None:
        for text in texts:
            self.item("•", self.theme.muted, text)

    def item(self, sign: str, colour: str, text: str, detail: str = "", figure: str = "") -> None:
        """A sign, a line of text with a fainter one after it, and a figure at the right."""
        faint = f"<span style='color: {self.theme.muted}'>{escape(detail)}</span>"
        self._blocks.append(
            "<table width='100%' cellspacing='0' style='margin-top: 4px'><tr>"
            f"<td width='20' style='color: {colour}; font-weight: 700'>{escape(sign)}</td>"
            f"<td>{escape(text)}{'<br>' if detail else ''}{faint}</td>"
            f"<td width='{70 if figure else 1}' align='right'>{escape(figure)}</td></tr></table>"
        )

    def _block(self, text: str, style: str) -> None:
        self._blocks.append(f"<p style='margin: 0; {style}'>{escape(text)}</p>")


class PageView(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.document().setDocumentMargin(12)
        self.setMinimumHeight(40)

    def show_page(self, page: Page) -> None:
        self.setHtml(page.markup)
