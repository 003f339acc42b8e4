"""A report as a file: JSON, Markdown, or one HTML page that holds its own figures."""

import json
from base64 import b64encode
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

from npp_console.learning.evaluation.markdown import as_markdown, table_text
from npp_console.learning.evaluation.report import Report
from npp_console.plant.errors import InputError
from npp_console.plant.files import write_text


def as_json(report: Report) -> str:
    # Escaped to ASCII, since redirected output on Windows is not UTF-8.
    return json.dumps(report.model_dump(mode="json"), indent=1) + "\n"


def as_html(report: Report) -> str:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    from npp_console.learning.evaluation.drawing import draw

    loader = PackageLoader(__name__.rpartition(".")[0])
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    images = [(f.title, b64encode(draw(f, "svg")).decode()) for f in report.figures.values()]
    return environment.get_template("report.html").render(
        report=report, images=images, table_text=table_text, version=version("npp-console")
    )


def format_of(path: Path) -> Callable[[Report], str]:
    formats = {".html": as_html, ".json": as_json, ".md": as_markdown}
    if path.suffix.lower() not in formats:
        raise InputError(f"Cannot write {path}: a report's name ends in {' or '.join(formats)}.")
    return formats[path.suffix.lower()]


def write_report(report: Report, path: str | Path) -> None:
    """The suffix chooses the format. A file that is already there is replaced."""
    write_text(Path(path), format_of(Path(path))(report))
