"""`npp-console drill`: for the authors of drills, and for instructors."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from npp_console.cli.options import ForceOption
from npp_console.cli.terminal import printable, warn
from npp_console.plant.errors import InputError

if TYPE_CHECKING:
    from npp_console.drills.marking import Check

drill = typer.Typer(
    help="Check drills, pack lessons and mark a class.", no_args_is_help=True, rich_markup_mode=None
)


def _found(file: Path) -> Path:
    """The bare name of a shipped drill stands for it, unless there is such a file here."""
    from npp_console.drills.drill import shipped_drills

    shipped = {path.name: path for path in shipped_drills()}
    return file if file.exists() else shipped.get(str(file), file)


@drill.command("check")
def check(
    files: Annotated[list[str], typer.Argument(metavar="DRILL.toml")],
    as_json: Annotated[bool, typer.Option("--json", help="One line of JSON a drill.")] = False,
) -> None:
    """Play the model answer, which must pass, and doing nothing, which must fail."""
    from npp_console.drills.marking import check_drills

    all_sound = True
    for file, outcome in zip(
        files, check_drills([_found(Path(file)) for file in files]), strict=True
    ):
        if isinstance(outcome, InputError):
            all_sound = False
            warn(str(outcome))
            continue
        all_sound &= outcome.sound
        for caution in outcome.cautions:
            warn(f"{file}: {caution}")
        if as_json:
            scores = {"model_answer": outcome.model_answer, "no_action": outcome.no_action}
            print(json.dumps({"file": file} | {who: scores[who].model_dump() for who in scores}))
        else:
            _print_check(file, outcome)
    raise typer.Exit(int(not all_sound))


def _print_check(file: str, outcome: Check) -> None:
    lines = [f"{file}: {'sound' if outcome.sound else 'NOT SOUND'}"]
    for who, score in (("Model answer", outcome.model_answer), ("No action", outcome.no_action)):
        lines.append(f"  {who}: {'passed' if score.passed else 'failed'}, {score.points} points")
        lines += [
            f"    {'met   ' if line.met else 'missed'}  {line.text}. {line.detail}".rstrip()
            for line in score.lines
            if line.section == "Critical tasks" or (line.required and not line.met)
        ]
    print(*map(printable, lines), sep="\n")


@drill.command("list")
def list_drills() -> None:
    """Show the drills that come with the console, and what each is about."""
    from npp_console.drills.drill import load_drill, shipped_drills

    for path in shipped_drills():
        one = load_drill(path)
        print(f"{path}\n  {one.title} ({one.level}, {one.length / 60:g} min): {one.topic}")


@drill.command("lesson")
def lesson(
    files: Annotated[list[Path], typer.Argument(metavar="DRILL.toml")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="NAME.npplesson")],
    adviser: Annotated[
        Literal["on", "off", "after_commit", "wrong"] | None,
        typer.Option(help="For all the drills; by default each has its own."),
    ] = None,
    seed: Annotated[int | None, typer.Option(min=0, help="For all the drills.")] = None,
    force: ForceOption = False,
) -> None:
    """Pack drills, in order, into one file for a class."""
    from npp_console.drills.attempt import assign
    from npp_console.drills.lessons import LESSON_SUFFIX, Lesson, write_lesson
    from npp_console.plant.files import check_writable

    if output.suffix != LESSON_SUFFIX:
        raise InputError(f"Cannot write {output}: a lesson's name must end in {LESSON_SUFFIX}.")
    check_writable(output, force)
    assignments = tuple(assign(_found(file), adviser, seed) for file in files)
    write_lesson(Lesson(title=output.stem, assignments=assignments), output)


@drill.command("class")
def mark_class(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Of handed-in sessions.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="TABLE.csv")],
    force: ForceOption = False,
) -> None:
    """Score every handed-in session afresh, and write the class's table."""
    from npp_console.drills.classroom import write_class_csv
    from npp_console.drills.marking import read_class
    from npp_console.plant.files import check_writable

    check_writable(output, force)
    results = read_class(folder)
    write_class_csv(results, output)
    for problem in results.problems:
        warn(problem)
    raise typer.Exit(int(bool(results.problems)))


@drill.command("debrief")
def debrief(
    file: Annotated[Path, typer.Argument(metavar="SESSION", help="A handed-in session.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DEBRIEF.html")],
    force: ForceOption = False,
) -> None:
    """Write the debrief of a handed-in session."""
    from npp_console.drills.debrief import save_debrief
    from npp_console.drills.lessons import read_hand_in
    from npp_console.drills.review import DebriefSession
    from npp_console.plant.files import check_writable

    check_writable(output, force)
    save_debrief(DebriefSession(read_hand_in(file)).debrief(), output)
