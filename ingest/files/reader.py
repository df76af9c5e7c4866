"""From files, folders and archives to documents."""

import logging
import lzma
import os
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tarfile import TarError
from zipfile import BadZipFile

from incidents.documents import Document
from ingest.exports.export import Export, Options, unpacked_name
from ingest.exports.refusals import CUT_SHORT, Refusal, RefusalKind, UnknownFormat, Unreadable, describe_fault
from ingest.files import archives
from ingest.files.formats import is_archive, is_document, reader_for
from ingest.origins import normalise_origin
from ingest.records import InvalidRecord
from seenbefore.base.text import NotText

logger = logging.getLogger(__name__)

NAME_THE_ENCODING = "save it as UTF-8, or set the encoding (--encoding cp1251, for example)"


def read_documents(path: Path, origin: str = "", *, link_base: str = "") -> Iterator[Document | Refusal]:
    """Stream a file, or every file under a folder. Bad input is yielded as a refusal, never raised."""
    for found in find_exports(path, Options(origin=normalise_origin(origin), link_base=link_base)):
        yield from read_export(found) if isinstance(found, Export) else [found]


def find_exports(path: Path, options: Options) -> Iterator[Export | Refusal]:
    if not path.is_dir():
        yield Export(
            path, str(path), path.absolute().parent.resolve().as_uri(), unpacked_name(path.name), options
        )
        return
    root = path.resolve()
    errors: list[OSError] = []
    for folder, subfolders, names in os.walk(path, onerror=errors.append):
        subfolders[:] = sorted(name for name in subfolders if not archives.is_ignored(name))
        for file in (Path(folder, name) for name in sorted(names) if not archives.is_ignored(name)):
            # A link in a repository that many can write to must not publish this machine's files.
            if Path(os.path.realpath(file)).is_relative_to(root):
                relative = unpacked_name(file.relative_to(path).as_posix())
                yield Export(file, str(file), root.as_uri(), relative, options, named=False)
            else:
                yield Refusal(str(file), None, "it links to a file outside the folder", RefusalKind.SKIPPED)
    for error in errors:
        yield _refusal(error.filename, error)


def read_export(export: Export) -> Iterator[Document | Refusal]:
    return _read(export, opens_archives=True)


def _read(export: Export, opens_archives: bool) -> Iterator[Document | Refusal]:
    try:
        if opens_archives and is_archive(export):
            items = (item for file in archives.files_in(export) for item in _read(file, opens_archives=False))
            yield next(items, None) or export.refusal(None, "the archive has no files", RefusalKind.SKIPPED)
            yield from items
        else:
            yield from _read_file(export)
    except Exception as error:
        refusal = _refusal(export.name, error)
        merely_there = isinstance(error, UnknownFormat) and not export.named
        yield replace(refusal, kind=RefusalKind.SKIPPED) if merely_there else refusal
    finally:
        export.forget_head()


def _read_file(export: Export) -> Iterator[Document | Refusal]:
    given, own = export.options.origin, _own_origin(export)
    if own and own != given:
        filed_under = own if export.options.keep_own_origin else given
        cause = f"the file is from {own}, not from {given}; its tickets are filed under {filed_under}"
        yield export.refusal(None, cause, RefusalKind.WARNING)
        export.options = replace(export.options, origin=filed_under)
    items = reader_for(export)(export)
    yield next(items, None) or export.refusal(None, "there are no tickets in it", RefusalKind.WARNING)
    yield from items


def _own_origin(export: Export) -> str:
    """The tracker that the file's first ticket names, if somebody has named one too."""
    if not export.options.origin or is_document(export):
        return ""
    unaided = replace(export, options=replace(export.options, origin=""))
    origins = (item.origin for item in reader_for(unaided)(unaided) if isinstance(item, Document))
    try:
        return normalise_origin(next(origins, ""))
    except Unreadable:  # The real reading reports it, after the records before it.
        return ""


def _refusal(name: str, error: Exception) -> Refusal:
    match error:
        case Unreadable() if error.line and not isinstance(error, UnknownFormat) and str(error) != CUT_SHORT:
            return Refusal(name, error.line, f"{error}; nothing after it was read")
        case Unreadable():
            return Refusal(name, error.line, str(error))
        case InvalidRecord():
            cause = str(error)
        case EOFError():
            cause = CUT_SHORT
        case NotText():
            cause = f"{error}; {NAME_THE_ENCODING}"
        case UnicodeError():
            cause = f"reading stopped where the text leaves its encoding; {NAME_THE_ENCODING}"
        case OSError() if error.strerror:
            cause = error.strerror.lower()
        case OSError() | lzma.LZMAError() | zlib.error() | BadZipFile() | TarError():
            cause = f"the compressed data is damaged ({error})"
        case _:
            logger.error("Could not read %s", name, exc_info=error)
            cause = describe_fault(error)
    return Refusal(name, None, cause)
