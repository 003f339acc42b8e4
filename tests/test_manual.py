"""The manual's links, command lines and indented examples.

Its fenced examples run in the tests of the package that they are about.
"""

import re
import shlex
import textwrap
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from npp_console.cli.main import app
from npp_console.plant.conditions import names_in

CHECKOUT = Path(__file__).parents[1]
PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in (CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md")))
}
# A line with square brackets is a synopsis.
COMMAND_LINES = [
    line
    for text in PAGES.values()
    for line in re.findall(r"^ {4,}npp-console ([^[\n]*)$", text, re.M)
]


def indented_example(page, start):
    pattern = rf"^    {re.escape(start)}.*\n(?:(?:    .*)?\n)*"
    return textwrap.dedent(re.search(pattern, PAGES[CHECKOUT / "docs" / page], re.M)[0])


@pytest.mark.parametrize("line", COMMAND_LINES)
def test_a_command_line_is_accepted(line):
    """Many of them train or simulate for minutes, so they are parsed and not carried out."""
    command, words = get_command(app), shlex.split(line, comments=True)
    if Path(words[0]).suffix:
        words.insert(0, "open")
    while hasattr(command, "commands"):
        command = command.commands[words.pop(0)]
    assert command.make_context("npp-console", words).args == []


def test_every_link_leads_somewhere():
    def anchors(path):
        headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.M)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    broken = []
    for page, text in PAGES.items():
        for name, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", text):
            target = page.parent / (name or page.name)
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {name}#{anchor}")
    assert broken == []


def test_the_example_of_a_condition_can_be_read():
    text = indented_example("procedures.md", "held(").strip()
    assert set(names_in(text)) == {"rcs_pressure", "injection"}


def test_the_example_of_a_drill_on_a_recording_is_sound(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("leak.toml").write_text('duration = 600\nmalfunction = [{ event = "sgtr", at = 100 }]')
    example = indented_example("instructors.md", "[recording]")
    Path("drill.toml").write_text(f'title = "Old log"\nbriefing = "Watch."\n{example}')
    for line in ("simulate leak.toml -o run.csv", "drill check drill.toml"):
        result = CliRunner().invoke(app, line)
        assert result.exit_code == 0, result.output
