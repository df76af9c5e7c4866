"""Score the quotes of threads whose whole tracker the model has not seen."""

from collections import defaultdict
from collections.abc import Iterator

from incidents.analysis.findings import FindingKind, FindingState, Quote, find_quotes, split_problems
from incidents.analysis.findings.scorer import Label
from training.findings.optimise import Example, fit_scorer
from training.findings.threads import Thread, holds

FIGURES = [
    f"{part}_{name}" for part in ("cause", "fix") for name in ("precision", "recall", "shown", "right")
]


def judge(thread: Thread, quotes: list[Quote]) -> Iterator[tuple[str, bool]]:
    """A quote is right if it holds a labelled phrase. A workaround counts as a fix."""
    shown = [quote for quote in quotes if quote.state is not FindingState.RULED_OUT]
    stated = [quote for quote in quotes if quote.state is FindingState.CONFIRMED]
    for part, label in (("cause", Label.CAUSE), ("fix", Label.FIX)):
        if label not in thread.terms:
            continue
        phrases = thread.terms[label] + (thread.terms.get(Label.WORKAROUND, []) if part == "fix" else [])
        hits = [holds(q.text, phrases) for q in stated if (q.kind is FindingKind.CAUSE) == (part == "cause")]
        yield from ((f"{part}_precision", hit) for hit in hits)
        yield f"{part}_right", any(hits) if phrases else not hits
        if phrases:
            yield f"{part}_recall", any(hits)
            yield f"{part}_shown", any(holds(quote.text, phrases) for quote in shown)


def report(examples: list[Example]) -> str:
    """A row for each set of threads, scored by a model that was fitted without their tracker."""
    outcomes: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for tracker in sorted({example.thread.tracker for example in examples} - {"written"}):
        scorer = fit_scorer([example for example in examples if example.thread.tracker != tracker])
        for thread in (example.thread for example in examples if example.thread.tracker == tracker):
            quotes = find_quotes(thread.document, split_problems(thread.document)[0], scorer)
            for figure, is_right in judge(thread, quotes):
                outcomes[thread.source][figure].append(is_right)
    lines = [" " * 10 + "".join(f"{figure:>16}" for figure in FIGURES)]
    for source, hits in sorted(outcomes.items()):
        lines.append(f"{source:10}" + "".join(f"{_share(hits[figure]):>16}" for figure in FIGURES))
    return "\n".join(lines)


def _share(hits: list[bool]) -> str:
    return f"{sum(hits) / len(hits):.2f} of {len(hits):<3}" if hits else ""
