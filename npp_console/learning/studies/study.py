"""What the studies have in common, and running one into a folder."""

from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

from pydantic import ValidationError
from threadpoolctl import threadpool_limits

from npp_console.diagnosis.model import Model
from npp_console.learning.evaluation.drawing import draw
from npp_console.learning.evaluation.markdown import as_markdown
from npp_console.learning.evaluation.report import OURS, Line, Plot, Report, Row
from npp_console.learning.evaluation.scoring import Progress, load_model
from npp_console.learning.evaluation.writing import write_report
from npp_console.plant.catalog import PlantFolder
from npp_console.plant.errors import InputError, about
from npp_console.plant.files import read_text, refuse_to_overwrite, replacing, write_text

_QUICK_WARNING = (
    "This is a quick run, with few runs and hardly any training. Its figures mean nothing."
)
_REPORT = "report.json"


class Study(Protocol):
    folder: PlantFolder
    name: str
    is_quick: bool

    def reproduce(self, progress: Progress) -> Report:
        """The paper's own experiments."""

    def score_pipeline(
        self, model: Model, progress: Progress
    ) -> tuple[Mapping[str, Mapping[str, Row]], Mapping[str, Line]]:
        """For each table, its last rows; for some figures, a line. All on the same test runs."""


def run_study(
    study: Study, output: Path, model_path: Path | None, force: bool, progress: Progress
) -> Report:
    model = load_model(model_path or study.folder.model_path, study.folder.plant)
    if output.is_dir() and any(output.iterdir()) and not force:
        refuse_to_overwrite(output)
    with about(str(output)):
        output.mkdir(parents=True, exist_ok=True)
    with threadpool_limits(1):
        report = study.reproduce(progress)
    settings = {"study": study.name, "quick": study.is_quick}
    warnings = (_QUICK_WARNING,) if study.is_quick else ()
    report = report.model_copy(update={"settings": settings, "warnings": warnings})
    # The long part is kept at once, in case the rest is interrupted.
    write_report(report, output / _REPORT)
    return _finish(study, report, model, output, progress)


def renew_last_rows(
    study: Study, output: Path, model_path: Path | None, progress: Progress
) -> Report:
    """Score another model on a finished study's test runs, and rewrite the study's files."""
    model = load_model(model_path or study.folder.model_path, study.folder.plant)
    try:
        with about(str(output)):
            report = Report.model_validate_json(read_text(output / _REPORT))
    except ValidationError as error:
        raise InputError(f"{output / _REPORT} is not a study's report that can be read.") from error
    if report.settings != {"study": study.name, "quick": study.is_quick}:
        kind = "quick" if study.is_quick else "full"
        raise InputError(f"{output} does not hold a {kind} run of the study '{study.name}'.")
    return _finish(study, report, model, output, progress)


def _finish(study: Study, report: Report, model: Model, output: Path, progress: Progress) -> Report:
    with threadpool_limits(1):
        rows, lines = study.score_pipeline(model, progress)
    for name, table in report.tables.items():
        table.rows.update(rows[name])
    for name, figure in report.figures.items():
        if isinstance(figure, Plot) and name in lines:
            figure.lines[OURS] = lines[name]
        with replacing(output / f"{name}.png") as temporary:
            temporary.write_bytes(draw(figure, "png"))
    for suffix in (".json", ".html"):
        write_report(report, (output / _REPORT).with_suffix(suffix))
    images = [f"![{figure.title}]({name}.png)\n" for name, figure in report.figures.items()]
    text = "\n".join([as_markdown(report), "## Figures\n", *images])
    write_text((output / _REPORT).with_suffix(".md"), text)
    return report
