"""Refit every model: `uv run python -m training FOLDER`."""

import argparse
import os
from pathlib import Path

import django

MODELS = ("findings", "matching")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("cases", type=Path, help="the folder of public case sets")
    parser.add_argument("--only", choices=MODELS, help="refit one model")
    options = parser.parse_args()
    for needed in ("apache/queries.jsonl", "cloud/queries.jsonl", "threads/queries.jsonl"):
        if not (options.cases / needed).is_file():
            parser.error(f"{options.cases} has no {needed}")

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "seenbefore.settings")
    django.setup()
    from training import findings, matching

    # Findings come first, as ranking weighs the words of a ticket's cause and fix.
    if options.only != "matching":
        findings.fit(options.cases)
    if options.only != "findings":
        matching.fit(options.cases)


if __name__ == "__main__":
    main()
