"""Writes the files of incidents/matching/model/."""

import json
from pathlib import Path

from incidents import matching
from incidents.matching.ranking import Linear
from training import cases as sets
from training.matching.common_words import common_words
from training.matching.corpus import Analysed, analysed
from training.matching.fitting import add_held_out_verdicts, held_out_rankings, ranker_for, verdict_for
from training.matching.report import print_figures
from training.matching.trials import tracker_trials, written_trials

MODEL = Path(matching.__file__).parent / "model"
# Chosen on the held-out figures. docs/matching.md gives the trade-off.
THRESHOLDS = {"known_from": 0.7, "new_below": 0.33}


def fit(folder: Path) -> None:
    apache = {path.name: analysed(sets.documents(path)) for path in sorted(folder.glob("apache/tickets-*"))}
    _write_common_words(folder, apache)
    trials = [
        *tracker_trials(folder, "apache", [ticket for tickets in apache.values() for ticket in tickets]),
        *tracker_trials(folder, "cloud", analysed(sets.documents(folder / "cloud/tickets.jsonl.xz"))),
        *written_trials(folder, noise=apache[max(apache)]),
    ]
    outcomes = held_out_rankings(trials)
    add_held_out_verdicts(outcomes)
    print_figures(outcomes, **THRESHOLDS)
    write_weights(ranker_for(trials), *verdict_for(outcomes))


def _write_common_words(folder: Path, apache: dict[str, list[Analysed]]) -> None:
    families = sets.ops_families(folder) + sets.own_families()
    tickets = [ticket for tickets in apache.values() for ticket in tickets]
    shares = common_words(tickets, [document for family in families for document in family.documents])
    (MODEL / "common-words.tsv").write_text(
        "".join(f"{word}\t{share:.3f}\n" for word, share in shares.items()), "utf-8"
    )


def write_weights(ranker: Linear, sure: Linear, seen: Linear) -> None:
    """A feature to a line, so that a refit reads well as a diff."""
    parts = [f'"thresholds": {json.dumps(THRESHOLDS)}']
    for name, model in (("ranker", ranker), ("sure", sure), ("seen", seen)):
        lines = ",\n".join(
            f'  "{feature}": {json.dumps(weights)}' for feature, weights in model.weights.items()
        )
        parts.append(f'"{name}": {{\n{lines}\n}}')
    (MODEL / "weights.json").write_text("{\n" + ",\n".join(parts) + "\n}\n")
