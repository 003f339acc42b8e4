"""Scoring a model, and any other classifier beside it, under the benchmark's conditions."""

from npp_console.learning.evaluation.benchmark import Benchmark
from npp_console.learning.evaluation.classifiers import Classifier, Entrant
from npp_console.learning.evaluation.markdown import as_markdown
from npp_console.learning.evaluation.report import Report
from npp_console.learning.evaluation.writing import write_report

__all__ = ["Benchmark", "Classifier", "Entrant", "Report", "as_markdown", "write_report"]
