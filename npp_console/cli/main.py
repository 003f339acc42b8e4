"""The command's frame: which subcommands there are, and how errors reach the user."""

import io
import sys
from typing import Annotated

import typer

from npp_console.cli.console import open_console
from npp_console.cli.diagnose import diagnose
from npp_console.cli.drill import drill
from npp_console.cli.evaluate import evaluate
from npp_console.cli.follow import follow
from npp_console.cli.rebuild import rebuild
from npp_console.cli.report import report
from npp_console.cli.simulate import dataset, simulate
from npp_console.cli.study import study
from npp_console.cli.train import train
from npp_console.plant.errors import InputError

OPEN = "open"
_OWN_OPTIONS = ("-h", "--help", "--version")

app = typer.Typer(
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    subcommand_metavar="[FILE] | COMMAND [ARGS]...",
)
app.command(OPEN)(open_console)
app.command("diagnose")(diagnose)
app.command("report")(report)
app.command("follow")(follow)
app.command("simulate")(simulate)
app.command("dataset")(dataset)
app.add_typer(drill, name="drill")
app.command("train")(train)
app.command("evaluate")(evaluate)
app.command("study")(study)
app.command("rebuild")(rebuild)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"npp-console {version('npp-console')}")
        raise typer.Exit


@app.callback()
def _describe(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Live accident diagnosis and operator training for pressurized water reactors.

    With no command the console opens, and FILE starts playing in it.
    For training and research only: it is not qualified to operate a plant.
    """


def _with_default_command(arguments: list[str]) -> list[str]:
    names = [command.name for command in app.registered_commands]
    names += [group.name for group in app.registered_groups]
    if arguments and arguments[0] in (*names, *_OWN_OPTIONS):
        return arguments
    return [OPEN, *arguments]


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A pipe on Windows cannot carry every letter of a file's or a sensor's name.
        sys.stdout.reconfigure(errors="replace")
    # Windows leaves *.csv for the program to expand, and Typer does that only to sys.argv.
    sys.argv[1:] = _with_default_command(sys.argv[1:])
    try:
        app(prog_name="npp-console")
    except InputError as error:
        sys.exit(f"npp-console: {error}")
