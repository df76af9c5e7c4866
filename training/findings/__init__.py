"""Fit the passage model that picks a thread's cause and remedies."""

from pathlib import Path

from incidents.analysis.findings.scorer import WEIGHTS_FILE, shipped_scorer
from training.findings.optimise import fit_scorer, save, to_example
from training.findings.threads import labelled_threads
from training.findings.validate import report


def fit(cases: Path) -> None:
    """Print the held-out figures, then fit on everything and replace the shipped weights."""
    examples = [example for thread in labelled_threads(cases) if (example := to_example(thread))]
    print(report(examples))
    save(fit_scorer(examples), WEIGHTS_FILE)
    shipped_scorer.cache_clear()
