"""Reads the signatures of failures from tickets, logs, questions and alerts."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from incidents.analysis.lines import LogLine, unwrap
from incidents.analysis.lines.cues import Cues
from incidents.analysis.signatures import (
    alerts,
    databases,
    errno,
    golang,
    gpu,
    jvm,
    kernel,
    kubernetes,
    messages,
    network,
    pending_pods,
    processes,
    python,
    rust,
    schedulers,
    storage,
)
from incidents.analysis.signatures.model import Sighting, Signature
from incidents.plain_text import has_quoted_lines

__all__ = ["Sighting", "Signature", "extract_signatures", "named_failures", "signatures_in"]

FAMILIES = (
    alerts.FAMILY,
    kernel.TRACES,
    kernel.OOM_KILLS,
    storage.BLOCK,
    storage.FILESYSTEMS,
    storage.NFS_SILENCE,
    storage.NFS,
    gpu.XIDS,
    gpu.CUDA,
    errno.FAMILY,
    kubernetes.REASONS,
    kubernetes.PROBES,
    pending_pods.FAMILY,
    processes.EXITS,
    processes.CRASHES,
    processes.UNITS,
    schedulers.SLURM_NODES,
    schedulers.SLURM_MESSAGING,
    schedulers.SLURM_JOBS,
    schedulers.GRID_ENGINE,
    jvm.FAMILY,
    python.FAMILY,
    golang.FAMILY,
    rust.FAMILY,
    network.TLS,
    network.DNS,
    network.PROXIES,
    network.STATUSES,
    databases.FAMILY,
)

# Bounded by kind, so that a flood of one kind leaves room for the trace that follows it.
MAX_PER_KIND = 60
MAX_SIGNATURES = 300

_CUES = Cues(*(family.cue for family in FAMILIES))
_QUOTED_REPLY = re.compile(r"^>(?: .*|>.*)?$", re.MULTILINE)


def extract_signatures(text: str) -> list[Sighting]:
    """Each signature once, with the span where it first appears, in order of appearance."""
    return signatures_in(unwrap(_without_replies(text)))


def signatures_in(lines: Sequence[LogLine]) -> list[Sighting]:
    found: dict[tuple[str, str], Sighting] = {}
    kinds: Counter[str] = Counter()
    for sighting in _sightings(lines):
        signature = sighting.signature
        identity = (signature.kind, signature.text.casefold())
        if identity not in found and kinds[signature.kind] < MAX_PER_KIND:
            found[identity] = sighting
            kinds[signature.kind] += 1
            if len(found) == MAX_SIGNATURES:
                break
    return sorted(found.values(), key=lambda sighting: sighting.start)


def named_failures(lines: Sequence[LogLine]) -> Iterator[Signature]:
    """What the families read from these lines, without templates of other errors and names of alerts."""
    for index, line in enumerate(lines):
        for number in _CUES.found_in(line.text):
            if FAMILIES[number] is not alerts.FAMILY:
                yield from (sighting.signature for sighting in FAMILIES[number].read(lines, index))


def _sightings(lines: Sequence[LogLine]) -> Iterator[Sighting]:
    in_code_block = False
    owned_until = 0
    for index, line in enumerate(lines):
        if line.text.startswith("```"):
            in_code_block = not in_code_block
        is_owned = line.end <= owned_until
        for number in _CUES.found_in(line.text):
            family = FAMILIES[number]
            is_owned |= family.owns_line
            for sighting in family.read(lines, index):
                if family.owns_line:
                    owned_until = max(owned_until, sighting.end)
                yield sighting
        if line.is_error and not is_owned:
            yield from messages.read(line, in_code_block=in_code_block, is_known=_CUES.found_in)


def _without_replies(text: str) -> str:
    """Quoted replies become spaces, which keeps every offset."""
    if not has_quoted_lines(text):
        return text
    return _QUOTED_REPLY.sub(lambda reply: " " * len(reply[0]), text)
