"""What training has to tell its user about the data."""

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass, field

from npp_console.runs.matching import listed

_LINE_WIDTH = 100


@dataclass
class Findings:
    """Names of columns and of runs, grouped under the sentence that applies to them."""

    left_out: dict[str, list[str]] = field(default_factory=dict)
    warnings: dict[str, list[str]] = field(default_factory=dict)

    def leave_out(self, reason: str, columns: Iterable[str]) -> None:
        if names := list(columns):
            self.left_out.setdefault(reason, []).extend(names)

    def warn(self, sentence: str, about: Iterable[str]) -> None:
        if names := list(about):
            self.warnings.setdefault(sentence, []).extend(names)

    def describe_left_out(self, in_full: bool) -> list[str]:
        return [
            _entry(f"{len(names):,} left out, {reason}", names, in_full)
            for reason, names in self.left_out.items()
        ]

    def describe_warnings(self, in_full: bool) -> list[str]:
        return [_entry(text, names, in_full, most=40) for text, names in self.warnings.items()]


def _entry(sentence: str, names: list[str], in_full: bool, most: int = 8) -> str:
    text = f"{sentence}: {listed(names, len(names) if in_full else most)}"
    return textwrap.fill(
        text, _LINE_WIDTH, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False
    )
