"""Fuzzes the markup, export and log parsers for crashes, and for cost that grows faster than the input.

Run with `uv run --group fuzz python -m benchmarks.fuzz [--seconds N] [TARGET...]`. It fails if it finds
either, and keeps each such input in a file.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from contextlib import chdir, suppress
from dataclasses import dataclass
from pathlib import Path

import atheris

from benchmarks import fuzz_seeds as seeds

with atheris.instrument_imports(include=["incidents", "ingest"]):
    from incidents.analysis.pipeline import analyse
    from incidents.analysis.redaction import redact
    from incidents.analysis.signatures import extract_signatures
    from incidents.documents import Document, DocumentEntry, EntryKind
    from ingest.exports.refusals import FAULT
    from ingest.files import Refusal, read_documents
    from ingest.markup import adf, html, jira_wiki, markdown, plain, remarkup
    from ingest.records import InvalidRecord

SAMPLES = Path(__file__).resolve().parent.parent / "tests/ingest/files/documents"
STRETCHED_BYTES = (100, 400, 1600, 6400, 25_600)
# Below this, CPU time is too coarse to compare.
NOTICEABLE_SECONDS = 0.03
# Fourfold input at this much more per byte is no longer linear. Quadratic cost would show 4.
MAX_GROWTH = 2.5
STRETCHING_SHARE = 0.5

Parser = Callable[[bytes], object]


@dataclass(frozen=True)
class Target:
    parse: Parser
    seeds: tuple[str, ...]


def _of_text(parse: Callable[[str], object]) -> Parser:
    return lambda data: parse(data.decode(errors="replace"))


def _of_file(name: str) -> Parser:
    def parse(data: bytes) -> object:
        Path(name).write_bytes(data)
        items = list(read_documents(Path(name), "https://tracker.example.org"))
        # A crash in a reader comes back as a refusal, so that an import goes on.
        if any(isinstance(item, Refusal) and item.cause.startswith(FAULT) for item in items):
            raise RuntimeError(items)
        return items

    return parse


def _adf(data: bytes) -> None:
    try:
        document = json.loads(data)
    except (ValueError, RecursionError):
        return
    with suppress(InvalidRecord):
        adf.to_entry_text(document)


def _html(text: str) -> None:
    with suppress(InvalidRecord):
        html.to_entry_text(text)


def _thread(text: str) -> object:
    entry = DocumentEntry(native_id="1", kind=EntryKind.DESCRIPTION, text=text)
    return analyse(Document(key="OPS-1", title=text[:80], entries=(entry,)))


TARGETS = {
    "jira-wiki": Target(_of_text(jira_wiki.to_entry_text), (seeds.JIRA_WIKI,)),
    "remarkup": Target(_of_text(remarkup.to_entry_text), (seeds.REMARKUP,)),
    "markdown": Target(_of_text(markdown.to_entry_text), (seeds.MARKDOWN,)),
    "html": Target(_of_text(_html), (seeds.HTML,)),
    "plain": Target(_of_text(plain.to_entry_text), (seeds.PLAIN,)),
    "adf": Target(_adf, (seeds.ADF,)),
    "exports": Target(_of_file("export"), seeds.EXPORTS),
    "runbooks": Target(_of_file("runbook.md"), (seeds.MARKDOWN,)),
    **{
        f"{suffix}-files": Target(
            _of_file(f"runbook.{suffix}"), ((SAMPLES / f"QueueStalled.{suffix}").read_text(),)
        )
        for suffix in ("rst", "adoc", "html")
    },
    "logs": Target(_of_text(lambda text: extract_signatures(redact(text))), seeds.LOGS),
    "threads": Target(_of_text(_thread), (seeds.THREAD, *seeds.LOGS)),
}


class Trial:
    """Keeps going after a find, so that one run shows every kind."""

    def __init__(self, parse: Parser, finds: Path) -> None:
        self._parse, self._finds = parse, finds
        self._random = random.Random(1)
        self._stretching = 0.0
        self._started = time.process_time()

    def __call__(self, data: bytes) -> None:
        self._cost(data)
        now = time.process_time()
        if data and self._stretching < STRETCHING_SHARE * (now - self._started):
            self._stretch(data)
            self._stretching += time.process_time() - now

    def _cost(self, data: bytes) -> float:
        started = time.process_time()
        try:
            self._parse(data)
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            name = f"crash-{type(error).__name__}-{Path(frame.filename).stem}-{frame.lineno}"
            (self._finds / name).write_bytes(data)
        return time.process_time() - started

    def _stretch(self, data: bytes) -> None:
        """Fuzzers keep inputs short, so a piece of one is repeated until its cost shows."""
        start = self._random.randrange(len(data))
        piece = data[start : start + self._random.choice((1, 2, 3, 5, 8, 20, 80))]
        for size in STRETCHED_BYTES:
            times = size // len(piece)
            short, long = (data[:start] + piece * count + data[start:] for count in (times, 4 * times))
            if self._cost(short) >= NOTICEABLE_SECONDS:
                self._compare(short, long, self._finds / f"slow-{piece[:8].hex()}")
                return

    def _compare(self, short: bytes, long: bytes, find: Path) -> None:
        if find.exists():
            return
        # Kept first, in case it never ends. Measured twice, as other work can disturb a measurement.
        find.write_bytes(long)
        if any(self._cost(long) < 4 * MAX_GROWTH * self._cost(short) for _ in range(2)):
            find.unlink()


def _fuzz_here(target: Target, seconds: int, finds: Path) -> None:
    """Never returns: libFuzzer ends the process."""
    corpus = Path("corpus")
    corpus.mkdir()
    for number, seed in enumerate(target.seeds):
        (corpus / str(number)).write_text(seed)
        target.parse(seed.encode())
    limits = [f"-max_total_time={seconds}", "-max_len=2000", "-timeout=60", "-seed=1"]
    arguments = [sys.argv[0], str(corpus), f"-artifact_prefix={finds}/", "-print_final_stats=1", *limits]
    atheris.Setup(arguments, Trial(target.parse, finds))
    atheris.Fuzz()


def _fuzz_apart(name: str, seconds: int, finds: Path) -> bool:
    """True if nothing was found."""
    finds.mkdir(parents=True)
    command = [sys.executable, "-m", "benchmarks.fuzz", name, f"--seconds={seconds}", f"--finds={finds}"]
    with tempfile.TemporaryDirectory() as scratch:
        done = subprocess.run([*command, f"--scratch={scratch}"], capture_output=True, errors="replace")
    runs = re.search(r"number_of_executed_units: (\d+)", done.stderr)
    found = sorted(finds.iterdir())
    print(f"{name}: {runs[1] if runs else 'no'} inputs, {len(found)} finds", *found, sep="\n  ", flush=True)
    if done.returncode:
        print(done.stderr[-2000:])
    return not (found or done.returncode)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help=f"any of {', '.join(TARGETS)} (default: all)")
    parser.add_argument("--seconds", type=int, default=30, help="for each target (default: %(default)s)")
    parser.add_argument(
        "--finds", type=Path, help="a new folder for what is found (default: a temporary one)"
    )
    parser.add_argument("--scratch", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := set(options.targets) - set(TARGETS):
        parser.error(f"there is no target {unknown.pop()}")
    finds = (options.finds or Path(tempfile.mkdtemp(prefix="fuzz-"))).resolve()
    if options.scratch:
        with chdir(options.scratch):
            _fuzz_here(TARGETS[options.targets[0]], options.seconds, finds)
    clean = [_fuzz_apart(name, options.seconds, finds / name) for name in options.targets or TARGETS]
    sys.exit(0 if all(clean) else 1)


if __name__ == "__main__":
    main()
