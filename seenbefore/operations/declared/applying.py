"""Applying a whole file, or none of it."""

from dataclasses import dataclass
from typing import IO

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Model

from seenbefore.base.forms import faults_of
from seenbefore.operations.declared.reading import BadFile, read_sections
from seenbefore.operations.declared.sections import SECTIONS, Saved


@dataclass(frozen=True)
class Applied:
    section: str
    name: str
    change: str


def apply_file(file: IO[bytes], *, dry_run: bool = False) -> list[Applied]:
    sections = read_sections(file, SECTIONS)
    outcomes: dict[Model, Applied] = {}
    faults = []
    with transaction.atomic():
        for section, entries in sections.items():
            for number, values in enumerate(entries, 1):
                try:
                    saved = SECTIONS[section](values)
                    if saved.row in outcomes:
                        raise ValidationError(f"{saved.row} is declared twice.")
                    outcomes[saved.row] = Applied(section, str(saved.row), _change(saved))
                except ValidationError as error:
                    faults += [f"{section}, entry {number}: {fault}" for fault in faults_of(error)]
        if faults:
            raise BadFile("\n".join(faults))
        transaction.set_rollback(dry_run)
    return list(outcomes.values())


def _change(saved: Saved) -> str:
    """Names the settings and not their values, which may be secret."""
    if saved.before is None:
        return "new"
    changed = [name for name, value in saved.after.items() if value != saved.before.get(name)]
    return f"changed {', '.join(changed)}" if changed else "unchanged"
