"""One file that is being imported."""

import io
import logging
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, tzinfo
from functools import cached_property
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import BinaryIO, TextIO, TypeVar
from zipfile import ZipFile

from incidents.documents import Document
from ingest.dates import DateOrder
from ingest.exports.refusals import MEGABYTE, Refusal, RefusalKind, Unreadable, describe_fault
from ingest.records import InvalidRecord
from seenbefore.base.compression import unpacker_for
from seenbefore.base.text import detect_encoding, is_encoding

logger = logging.getLogger(__name__)

T = TypeVar("T")

HEAD = 64 * 1024
MAX_DOCUMENT = 8 * MEGABYTE  # a page, runbook or mail body is read whole
MAX_RATIO = 200  # real exports pack 5 to 30 times
RATIO_GRACE = 8 * MEGABYTE
BOMB = (
    f"it unpacks to more than {MAX_RATIO} times its size, as a compressed bomb does; "
    "if you trust it, unpack it first"
)
# Not UTF-8, which tools declare out of habit and editors then save otherwise.
DECLARED_ENCODING = re.compile(
    rb"\s*(?:<\?xml[^>]{0,80}encoding|<(?s:.{0,1000}?)<meta[^>]{0,80}charset)=[\"']?((?!utf)[\w-]+)", re.I
)
PACKED_SUFFIXES = {".gz", ".xz", ".bz2"}


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    """What a file may not say about itself."""

    origin: str = ""
    link_base: str = ""  # where a folder's documents can be read on the web
    encoding: str = ""
    date_order: DateOrder | None = None
    zone: tzinfo = UTC
    postmortems: bool = False  # every document is one
    keep_own_origin: bool = False  # `origin` is only for the files that name none


def check_ratio(unpacked: int, packed: int) -> None:
    if unpacked > max(RATIO_GRACE, MAX_RATIO * packed):
        raise Unreadable(BOMB)


def unpacked_name(name: str) -> PurePosixPath:
    path = PurePosixPath(os.fsencode(name).decode(errors="replace"))
    return path.with_suffix("") if path.suffix.lower() in PACKED_SUFFIXES else path


class Unpacked(io.RawIOBase):
    """Stops a compressed bomb by how much comes out for what went in."""

    def __init__(self, file: BinaryIO, unpacker: io.BufferedIOBase) -> None:
        self.file, self.unpacker = file, unpacker

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        # A single step, so that what precedes damage is delivered before the error.
        size = self.unpacker.readinto1(buffer)
        check_ratio(self.unpacker.tell(), self.file.tell())
        return size


@dataclass
class Export:
    path: Path
    name: str  # as messages call it
    folder: str  # the origin of documents that belong to no tracker
    relative: PurePosixPath  # within that folder, without a compression suffix
    options: Options
    named: bool = True  # asked for by name, not just found in a folder
    _open_files: list[BinaryIO] = field(default_factory=list, init=False)

    @property
    def size(self) -> int:
        try:
            return self.path.stat().st_size
        except OSError:
            return 0

    @property
    def bytes_read(self) -> int:
        return self._open_files[0].tell() if self._open_files else 0

    @property
    def suffix(self) -> str:
        return self.relative.suffix.lower()

    @cached_property
    def head_bytes(self) -> bytes:
        with self.binary() as stream:
            return stream.read(HEAD)

    @cached_property
    def encoding(self) -> str:
        """Raises `NotText`."""
        sample = self._sample()
        if self.options.encoding:
            return self.options.encoding
        if (declared := DECLARED_ENCODING.match(self.head_bytes)) and is_encoding(declared[1].decode()):
            return declared[1].decode()
        return detect_encoding(sample)

    def _sample(self) -> bytes:
        """The first stretch that is not all ASCII. Looking for it refuses most bombs before any import."""
        sample = self.head_bytes
        with self.binary() as stream, suppress(EOFError):
            for block in islice(iter(lambda: stream.read(HEAD), b""), 1, RATIO_GRACE // HEAD + 1):
                if sample.isascii():
                    sample = sample[-HEAD:] + block
        if not sample or len(sample) % HEAD:
            return sample
        # The file goes on, perhaps in the middle of a character.
        end = next((end for end in range(len(sample), 0, -4) if sample[end - 2 : end].isascii()), None)
        return sample[:end]

    @cached_property
    def head(self) -> str:
        return self.head_bytes.decode(self.encoding, "replace").removeprefix("\ufeff")

    def forget_head(self) -> None:
        """A folder's files are all listed first, and would each keep theirs."""
        for name in ("head_bytes", "head"):
            vars(self).pop(name, None)

    @contextmanager
    def binary(self) -> Iterator[io.BufferedReader]:
        with self.path.open("rb") as file:
            unpack = unpacker_for(file.peek())
            self._open_files.append(file)
            try:
                yield io.BufferedReader(Unpacked(file, unpack(file)), HEAD) if unpack else file
            finally:
                self._open_files.remove(file)

    @contextmanager
    def text(self) -> Iterator[TextIO]:
        with self.binary() as stream:
            yield io.TextIOWrapper(stream, self.encoding)

    @contextmanager
    def office_file(self, max_xml: int) -> Iterator[BinaryIO]:
        """A .docx or .xlsx is a zip of XML, much of which its reader holds in memory."""
        with self.path.open("rb") as file:
            parts = ZipFile(file).infolist()
            check_ratio(sum(part.file_size for part in parts), self.size)
            if sum(part.file_size for part in parts if "/media/" not in part.filename) > max_xml:
                raise Unreadable(f"it unpacks to more than {max_xml // MEGABYTE} MB without its images")
            yield file

    def whole_text(self) -> str:
        with self.text() as stream:
            text = stream.read(MAX_DOCUMENT + 1).removeprefix("\ufeff")
        if len(text) > MAX_DOCUMENT:
            raise Unreadable(f"a single document may have at most {MAX_DOCUMENT // MEGABYTE} MB of text")
        return text

    def refusal(self, line: int | None, cause: str, kind: RefusalKind = RefusalKind.INVALID) -> Refusal:
        return Refusal(self.name, line, cause, kind)

    def attempt(self, line: int, convert: Callable[[T], Document], record: T) -> Document | Refusal:
        """One bad record does not stop the ones after it."""
        try:
            return convert(record)
        except (InvalidRecord, Unreadable) as error:
            return self.refusal(line, str(error))
        except Exception as error:
            logger.exception("Could not read %s:%s", self.name, line)
            return self.refusal(line, describe_fault(error))
