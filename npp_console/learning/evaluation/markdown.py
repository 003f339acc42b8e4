"""A report as Markdown, padded so that it reads as well in a terminal."""

import textwrap

from npp_console.learning.evaluation.report import Cell, Report, Table

_LINE_WIDTH = 100


def as_markdown(report: Report) -> str:
    blocks = [f"# {report.title}"]
    blocks += [_wrapped(f"WARNING: {warning}") for warning in report.warnings]
    blocks += [_wrapped(note) for note in report.notes]
    for table in report.tables.values():
        blocks += [f"## {table.title}", _padded(table_text(table)), _wrapped(table.note)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def table_text(table: Table) -> list[list[str]]:
    """The table's cells in words, headings first."""
    columns = table.columns
    body = [
        [label, *(_cell_text(row.get(column), table.shows_intervals) for column in columns)]
        for label, row in table.rows.items()
    ]
    return [[table.heading, *columns], *body]


def _cell_text(cell: Cell, with_interval: bool) -> str:
    if cell is None:
        return ""
    if isinstance(cell, int):
        return f"{cell:,}"
    if isinstance(cell, str):
        return cell
    text = f"{_number(cell.value, cell.unit)} {cell.unit}".strip()
    if with_interval and cell.low is not None and cell.high is not None:
        text += f" ({_number(cell.low, cell.unit)}–{_number(cell.high, cell.unit)})"
    return text if cell.published is None else f"{text} [{cell.published:g}]"


def _number(value: float, unit: str) -> str:
    if unit == "s":
        return f"{value:.0f}"
    # Near the ends, one decimal would pass a rare miss off as none.
    return f"{value:.2f}" if 0 < value < 1 or 99.9 < value < 100 else f"{value:z.1f}"


def _padded(cells: list[list[str]]) -> str:
    escaped = [[" ".join(cell.split()).replace("|", "\\|") for cell in row] for row in cells]
    widths = [max(3, *map(len, column)) for column in zip(*escaped, strict=True)]
    escaped.insert(1, ["-" * width for width in widths])
    lines = (" | ".join(map(str.ljust, row, widths, strict=True)) for row in escaped)
    return "\n".join(f"| {line} |" for line in lines)


def _wrapped(text: str) -> str:
    return textwrap.fill(text, _LINE_WIDTH, break_long_words=False, break_on_hyphens=False)
