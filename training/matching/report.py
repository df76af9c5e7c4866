"""The held-out figures, a row for each set."""

from collections.abc import Iterable, Sequence
from statistics import mean

from training.matching.fitting import Outcome


def figures(outcomes: Sequence[Outcome], known_from: float, new_below: float) -> dict[str, str]:
    seen = [o for o in outcomes if o.trial.case.expect]
    new = [o for o in outcomes if not o.trial.case.expect]
    found = {"top1": _share(o.rank == 1 for o in seen)}
    for kind in ("log", "report", "alert", "words"):
        ranks = [o.rank for o in seen if o.trial.case.kind == kind]
        found[f"{kind} 1/5"] = (
            "/".join(_share(rank <= top for rank in ranks) for top in (1, 5)) if ranks else "-"
        )
    return found | {
        "precision": _share(o.is_the_cause for o in outcomes if o.sure >= known_from),
        "coverage": _share(
            o.is_the_cause and o.sure >= known_from for o in seen if not o.trial.case.ambiguous
        ),
        "new>known": _share(o.sure >= known_from for o in new),
        "new>new": _share(o.sure < known_from and o.seen < new_below for o in new),
        "useful": _share(o.rank <= 3 for o in outcomes if o.sure < known_from and o.seen >= new_below),
        "seen>new": _share(o.sure < known_from and o.seen < new_below for o in seen),
    }


def print_figures(outcomes: Sequence[Outcome], known_from: float, new_below: float) -> None:
    for number, name in enumerate(dict.fromkeys(outcome.trial.set for outcome in outcomes)):
        row = figures([outcome for outcome in outcomes if outcome.trial.set == name], known_from, new_below)
        if number == 0:
            print(f"{'held out':16}", *(f"{column:>10}" for column in row))
        print(f"{name:16}", *(f"{value:>10}" for value in row.values()))


def _share(values: Iterable[bool]) -> str:
    values = list(values)
    return f"{mean(values):.2f}" if values else "-"
