"""Finding a procedure: by how well it fits the plant's state, or by its words."""

from collections.abc import Mapping

from npp_console.guidance.handbook import EntryStatus, Handbook
from npp_console.guidance.results import GuidanceResults
from npp_console.plant.procedures import Procedure


def ranked(
    handbook: Handbook, results: GuidanceResults, step: int
) -> list[tuple[EntryStatus, bool]]:
    """Every procedure, likeliest first, and whether its entry conditions call for it now."""
    advice = handbook.advice(results, step)
    advised = [each.id for each in (*advice.procedures, advice.side) if each]

    def in_season(entry: EntryStatus) -> bool:
        return (entry.procedure.family != "abnormal") == advice.emergency

    def order(entry: EntryStatus) -> tuple[int, bool, bool, float]:
        id = entry.procedure.id
        leads = in_season(entry) and entry.has_symptom
        return (
            advised.index(id) if id in advised else len(advised),
            not in_season(entry),
            not entry.satisfied,
            -entry.met / entry.available if leads else 0,
        )

    entries = sorted((handbook.entry(id, results, step) for id in handbook.procedures), key=order)
    return [(entry, entry.satisfied and in_season(entry)) for entry in entries]


def matching(procedures: Mapping[str, Procedure], query: str) -> list[Procedure]:
    """Those that hold every word of the query. An exact id comes first, then titles."""
    words = query.casefold().split()

    def holds_all(text: str) -> bool:
        return all(word in text.casefold() for word in words)

    found = [each for each in procedures.values() if holds_all(_all_text(each))]
    return sorted(
        found,
        key=lambda each: ([each.id.casefold()] != words, not holds_all(f"{each.id} {each.title}")),
    )


def _all_text(procedure: Procedure) -> str:
    texts = [procedure.id, procedure.title, procedure.purpose]
    texts += [each.text for each in procedure.entry] + [each.text for each in procedure.foldout]
    for step in procedure.steps:
        texts += [step.action, step.otherwise, step.caution, step.note]
        texts += [check.text for check in step.expect]
    return " ".join(texts)
