"""Drill files, lessons, and the commands that take them."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from npp_console import InputError
from npp_console.cli.main import app
from npp_console.drills.drill import load_drill
from npp_console.drills.lessons import Lesson, read_lesson
from npp_console.drills.marking import check_drills
from npp_console.drills.sealed import seal, unseal

GUIDE = Path(__file__).parents[2] / "docs" / "instructors.md"


def drill_command(*arguments):
    return CliRunner().invoke(app, ["drill", *map(str, arguments)])


def test_check_prints_a_line_for_each_drill_that_it_can_read(quick_file, tmp_path):
    late = tmp_path / "late.toml"
    late.write_text(quick_file.read_text().replace("at = 12", "at = 35"))
    done = drill_command("check", "--json", quick_file, tmp_path / "absent.toml", late)
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [
        (one["file"], one["model_answer"]["passed"], one["no_action"]["passed"]) for one in lines
    ] == [
        (str(quick_file), True, False),
        (str(late), False, False),
    ]
    assert done.exit_code == 1 and "absent.toml" in done.stderr


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('[answer]\nevent = "sgtr"', '[answer]\nevent = "sgrt"', "answer: event: .*Did you mean"),
        ('sensors = ["PZR_L_3"]', 'sensors = ["TAVG"]', "does not fail TAVG"),
        ("`letdown shut`", "`letdown closed`", "letdown closed"),
        ('["AOP-1"]', '["AOP-99"]', "procedures"),
        ('title = "Quick"', 'title = "Quick"\nformat = 2', "newer version"),
        ('title = "Quick"', 'title = "Quick"\nstart = 50', "start before"),
    ],
)
def test_a_slip_is_named(quick_file, tmp_path, old, new, message):
    (tmp_path / "slip.toml").write_text(quick_file.read_text().replace(old, new))
    (outcome,) = check_drills([tmp_path / "slip.toml"])
    assert re.search(f"^slip.toml: .*{message}", str(outcome))


def test_a_fixed_word_may_be_typed_in_any_case(quick_file, tmp_path):
    typed = tmp_path / "typed.toml"
    typed.write_text('adviser = "After Commit"\n' + quick_file.read_text())
    assert load_drill(typed).adviser == "after_commit"


def test_a_name_that_gives_the_answer_away_is_pointed_out(quick_file, tmp_path):
    (tmp_path / "SGTR_drill.toml").write_text(quick_file.read_text())
    (check,) = check_drills([tmp_path / "SGTR_drill.toml"])
    assert check.cautions == ["'sgtr' in the file name gives the answer away."]


def test_a_lesson_keeps_its_order_and_hides_its_answers(quick_file, tmp_path):
    path = tmp_path / "week 1.npplesson"
    done = drill_command(
        "lesson", quick_file, quick_file, "-o", path, "--adviser", "wrong", "--seed", 5
    )
    lesson = read_lesson(path)
    assert (done.exit_code, lesson.title) == (0, "week 1")
    assert [(one.seed, one.adviser) for one in lesson.assignments] == [(5, "wrong")] * 2
    assert not re.search(b"sgtr|letdown|wrong", path.read_bytes())


@given(st.integers(0, 400), st.binary(min_size=1, max_size=4))
def test_a_damaged_lesson_is_refused_or_unharmed(quick, position, junk):
    lesson = Lesson(title="One", assignments=(quick,))
    data = seal(lesson)
    try:
        read = unseal(data[:position] + junk + data[position + len(junk) :], Lesson)
    except InputError:
        return
    assert read == lesson


def test_the_guides_example_is_a_sound_drill(tmp_path):
    example = re.search(r"```toml\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.DOTALL)[1]
    (tmp_path / "example.toml").write_text(example, encoding="utf-8")
    (check,) = check_drills([tmp_path / "example.toml"])
    assert check.sound and not check.cautions
