"""Diagnosing one process's share of the files."""

from collections.abc import Iterable, Iterator

from threadpoolctl import threadpool_limits

from npp_console.plant.errors import InputError
from npp_console.plant.layout import TableLayout
from npp_console.session.batch.lanes import run_together
from npp_console.session.batch.loading import Loaded, Loader
from npp_console.session.steps import Steps
from npp_console.session.summary import Diagnosis, summarise

type Outcome = Diagnosis | InputError

_READINGS_PER_BATCH = 4_000_000
"""With all runs counted as long as the longest. Their results take about 30 bytes a reading."""
_RUNS_PER_BATCH = 56
"""More would save calls, but lose more to the cache and to fresh memory."""


class Diagnoser:
    def __init__(self, plant: str | None, layout: TableLayout | None, trace: bool) -> None:
        self._loader, self._trace = Loader(plant, layout), trace

    def __call__(self, files: Iterable[str]) -> Iterator[Outcome]:
        remaining = iter(files)
        while group := self._loader.next_group(remaining):
            diagnoses: dict[int, Diagnosis] = {}
            # The matrices are too small for more threads to pay.
            with threadpool_limits(1):
                for batch in _batches([one for one in group if isinstance(one, Loaded)]):
                    diagnoses.update(zip(map(id, batch), self._diagnose(batch), strict=True))
            for one in group:
                yield diagnoses[id(one)] if isinstance(one, Loaded) else one

    def _diagnose(self, batch: list[Loaded]) -> list[Diagnosis]:
        analyst = batch[0].analyst
        assert analyst.pipeline is not None
        inputs = [analyst.inputs(run.steps.readings) for run in batch]
        diagnosed = [
            Steps(run.steps.time, run.steps.readings, results=results)
            for run, results in zip(batch, run_together(analyst.pipeline, inputs), strict=True)
        ]
        advice = analyst.guide.advise(
            [analyst.observations(steps.readings, steps.results) for steps in diagnosed]
        )
        return [
            summarise(
                run.file,
                analyst,
                analyst.reconciled(steps, procedures),
                procedures,
                run.notes,
                trace=self._trace,
            )
            for run, steps, procedures in zip(batch, diagnosed, advice, strict=True)
        ]


def _batches(runs: list[Loaded]) -> Iterator[list[Loaded]]:
    """Runs of one plant, longest first."""
    batch: list[Loaded] = []
    for run in sorted(runs, key=lambda run: (run.analyst.folder.path, -len(run.steps))):
        if batch and (run.analyst is not batch[0].analyst or _is_full(batch)):
            yield batch
            batch = []
        batch.append(run)
    if batch:
        yield batch


def _is_full(batch: list[Loaded]) -> bool:
    readings = (len(batch) + 1) * batch[0].steps.readings.size
    return len(batch) >= _RUNS_PER_BATCH or readings > _READINGS_PER_BATCH
