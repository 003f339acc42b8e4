"""Drills played through a session: what is hidden, what is recorded, and the debrief."""

import csv
import resource
import signal
from contextlib import closing, contextmanager

import numpy as np
import pytest

from npp_console import InputError
from npp_console.drills.attempt import Attempt, assign
from npp_console.drills.classroom import write_class_csv
from npp_console.drills.debrief import LANES, save_debrief
from npp_console.drills.improvised import drill_from_session
from npp_console.drills.jobs import FinishDrill, OpenDebrief, PlayDrill, WatchTasks
from npp_console.drills.lessons import hand_in, hand_in_name
from npp_console.drills.marking import check_drills, read_class
from npp_console.drills.records import Records
from npp_console.plant.files import write_toml
from npp_console.runs.faults import SensorFault
from npp_console.session.client import SessionClient
from npp_console.session.commands import Declare, RepairSensor
from npp_console.session.requests import Simulate
from npp_console.simulator.scenario import Action, Malfunction, Scenario

RIGHT = Declare(event="sgtr", location="B", procedure="AOP-1", distrusted=("PZR_L_3",))
ISOLATE = Action(control="letdown", value="shut")
NAMES = ("=1+1", "<b>", "김민준")


def start(assignment, trainee="Ana"):
    return closing(PlayDrill(Attempt.new(trainee, assignment)).open())


def play_well(session):
    session.advance_to(10)
    session.submit(ISOLATE)
    session.submit(RIGHT)
    session.advance_to(15)


@contextmanager
def full_disk():
    """No file may grow, which is all that a program sees of a full disk."""
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


@pytest.fixture
def finished(quick):
    with start(quick, "<b>") as session:
        play_well(session)
        assert [task.status for task in WatchTasks().prepare(session)()] == ["done"]
        return FinishDrill().prepare(session)().attempt


def test_the_trainee_is_shown_nothing_of_the_answer(quick):
    with start(quick) as session:
        session.submit(SensorFault(tag="TAVG", kind="stuck"), by="instructor")
        session.advance_to(10)
        history = session.history
        assert (history.truth, history.journal, history.results) == (None, (), None)
        assert (history.info.title, history.info.path) == ("Quick", None)
        for cheat in (RepairSensor(), Malfunction(event="loca")):
            with pytest.raises(InputError, match="only the instructor"):
                session.submit(cheat)


def test_the_debrief_replays_what_was_played(quick, tmp_path):
    with start(quick, "<b>") as session:
        session.advance_to(8)
        session.submit(Action(control="rcp_a", value="stop"))
        session.advance_to(12)
        session.backtrack(6)
        play_well(session)
        attempt = FinishDrill().prepare(session)().attempt
    assert (attempt.score.passed, attempt.score.backtracks) == (True, 1)
    assert Records().attempts("<b>") == [attempt] and not Records().unfinished()

    replay = OpenDebrief(attempt).open()
    debrief = replay.debrief()
    np.testing.assert_allclose(replay.history.readings[:16], session.history.readings, rtol=1e-5)
    assert debrief.score == attempt.score and replay.history.truth is not None
    assert {row.kind for row in debrief.rows} == set(LANES)
    page = save_debrief(debrief, tmp_path / "debrief.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;" in page and "<b>" not in page and "true value" in page


def test_a_killed_drill_resumes_but_not_while_it_is_open(quick):
    attempt = Attempt.new("Ana", quick)
    with closing(SessionClient()) as client:
        client.open(PlayDrill(attempt))
        client.wait()
        client.seek(10)
        client.wait()
        client.submit(ISOLATE)
        client.seek(23)
        client.wait()
        assert not Records().unfinished()
        with pytest.raises(InputError, match="another console"):
            PlayDrill(attempt).open()
        client._link.process.kill()
        client._link.process.join()
    (cut_short,) = Records().unfinished()
    assert 23 - cut_short.reached <= 5
    with closing(PlayDrill(cut_short).open()) as resumed:
        steps = len(resumed.history)
        np.testing.assert_array_equal(resumed.history.readings, client.history.readings[:steps])
        assert resumed.history.present.controls["letdown"] == "shut"
    Records().abandon(cut_short)
    assert not Records().unfinished()


def test_two_consoles_at_once_keep_both_records(quick):
    with start(quick, "Ana") as first, start(quick, "Ben") as second:
        play_well(first)
        for session in (first, second):
            session.save()
            FinishDrill().prepare(session)()
    records = Records()
    assert sorted(records.trainees()) == ["Ana", "Ben"]
    assert [(weak.event, weak.failures) for weak in records.weak_events("Ben")] == [("sgtr", 1)]
    assert not records.weak_events("Ana")


def test_a_stale_offer_to_resume_loses_nothing_that_another_console_did(quick):
    with start(quick, "Ana") as session:
        session.advance_to(6)
    (offered,) = Records().unfinished()
    with closing(PlayDrill(offered).open()) as elsewhere:
        elsewhere.advance_to(12)
    with closing(PlayDrill(offered).open()) as resumed:
        assert resumed.history.time[-1] == 12
        scored = FinishDrill().prepare(resumed)().attempt
    with pytest.raises(InputError, match="is finished"):
        PlayDrill(offered).open()
    Records().abandon(offered)
    assert Records().attempts("Ana") == [scored]


def test_a_full_disk_is_told_once_and_loses_nothing(quick, finished):
    with start(quick) as session:
        play_well(session)
        with full_disk():
            with pytest.raises(InputError, match="cannot be saved"):
                session.save()
            session.advance_to(20)
            session.save()
            outcome = FinishDrill().prepare(session)()
        assert outcome.attempt.score.passed and "cannot be saved" in outcome.unsaved
    assert Records().attempts() == [outcome.attempt, finished]


def test_a_class_is_scored_afresh_and_names_stay_text(finished, tmp_path):
    for name in NAMES:
        # The first claims its score without having done anything.
        journal = () if name == NAMES[0] else finished.journal
        attempt = finished.model_copy(update={"trainee": name, "journal": journal})
        hand_in(attempt, tmp_path / hand_in_name(attempt))
    hand_in(attempt, tmp_path / "copy.nppsession")
    (tmp_path / "cut.nppsession").write_bytes((tmp_path / "copy.nppsession").read_bytes()[:200])
    (tmp_path / "._copy.nppsession").write_bytes(b"\0\5\26\7")
    results = read_class(tmp_path)
    write_class_csv(results, tmp_path / "class.csv")
    with (tmp_path / "class.csv").open(encoding="utf-8-sig") as file:
        table = {row["Trainee"]: row["Result"] for row in csv.DictReader(file)}
    assert table == {"'=1+1": "not passed", "<b>": "passed", "김민준": "passed"}
    assert list(results.by_drill) == ["Quick"]
    assert results.problems == ["cut.nppsession: it is damaged, or was not copied to its end."]


def test_an_improvised_session_becomes_a_sound_drill(tmp_path):
    scenario = Scenario(duration=8 * 3600)
    session = Simulate(scenario, concealed=True).open()
    session.submit(Malfunction(event="porv_leak", when="time > 3"), by="instructor")
    session.submit(SensorFault(tag="PZR_L_3", kind="failed_low"), by="instructor")
    session.advance_to(12)
    session.submit(Action(control="block_valve_1", value="shut"))
    session.submit(Action(control="charging", value=60))
    session.advance_to(30)
    write_toml(tmp_path / "new.toml", drill_from_session(scenario, session.history, "New", "Go."))
    (check,) = check_drills([tmp_path / "new.toml"])
    assert check.sound and len(assign(tmp_path / "new.toml").drill.task) == 2


@pytest.fixture
def recorded(nppad, tmp_path):
    def recorded(adviser, event="sgtr"):
        (tmp_path / "old.toml").write_text(
            f"title = 'Old log'\nbriefing = ''\n[recording]\nfile = '{nppad}/SGBTR/100.csv'\n"
            "duration = 400\nsensor_fault = [{ tag = 'TCA', kind = 'failed_low', at = 50 }]\n"
            f"[answer]\nevent = '{event}'\nonset = 100\ndecoy = 'loca'\n"
        )
        return assign(tmp_path / "old.toml", adviser)

    return recorded


def verdict(session):
    return session.history.model.verdicts[session.history.results.diagnosis[-1]]


def test_an_adviser_held_back_says_nothing_until_the_trainee_commits(recorded):
    with start(recorded("after_commit")) as session:
        session.advance_to(250)
        results = session.history.results
        assert "WTRB" not in session.info.tags and len(session.history) == 26
        assert not results.probability.any() and not results.flagged.any()
        assert not session.analyst.explain(session.history.steps, 25).reasons
        session.submit(Declare(event="sgtr"))
        assert verdict(session) == "sgtr"
        (flag,) = session.analyst.flags(session.history.steps)
        assert (flag.tag, flag.kind) == ("TCA", "failed low")
        assert FinishDrill().prepare(session)().attempt.score.seconds_to_diagnosis == 150


def test_a_wrong_adviser_names_the_decoy_and_the_debrief_owns_up(recorded):
    with start(recorded("wrong")) as session:
        session.advance_to(250)
        assert verdict(session) == "loca"
        assert session.analyst.explain(session.history.steps, 25).leading == "loca"
        session.submit(Declare(event="loca"))
        attempt = FinishDrill().prepare(session)().attempt
    debrief = OpenDebrief(attempt).open().debrief()
    assert not debrief.score.passed and "deliberately wrong" in debrief.adviser


def test_an_unphysical_recording_is_not_drilled(recorded):
    with pytest.raises(InputError, match="cannot be drilled"):
        recorded("on", event="steam_break_outside")
