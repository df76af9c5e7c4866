"""The files in a zip or tar archive, which is read like a folder."""

import shutil
import tarfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO
from urllib.parse import quote
from zipfile import ZipFile

from ingest.exports.export import Export, check_ratio, unpacked_name
from ingest.exports.refusals import CUT_SHORT, Unreadable

MAX_FILES = 10_000
SUFFIXES = {".zip", ".tar", ".tgz"}
IGNORED_FOLDERS = {"node_modules", "__MACOSX"}


def is_zip(export: Export) -> bool:
    return export.head_bytes.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def is_tar(export: Export) -> bool:
    return export.head_bytes[257:262] == b"ustar"


def is_ignored(name: str) -> bool:
    return name.startswith(".") or name in IGNORED_FOLDERS


def files_in(archive: Export) -> Iterator[Export]:
    """Each is unpacked in turn to one temporary file, so no name in the archive ever becomes a path."""
    on_disk = archive.folder.startswith("file:")
    folder = f"{archive.folder}/{quote(str(archive.relative))}" if on_disk else archive.folder
    unpacked = 0
    members = _zipped(archive) if is_zip(archive) else _tarred(archive)
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "file")
        for count, (name, size, content) in enumerate(members):
            if count == MAX_FILES:
                raise Unreadable(
                    f"only its first {MAX_FILES:,} files were read; unpack it and import the folder"
                )
            parts = [part for part in PurePosixPath(name.replace("\\", "/")).parts if part.strip("/.")]
            if not parts or any(map(is_ignored, parts)):
                continue
            unpacked += size
            check_ratio(unpacked, archive.size)
            with path.open("wb") as file:
                shutil.copyfileobj(content, file)
            relative = "/".join(parts)
            yield Export(
                path,
                f"{archive.name}/{relative}",
                folder,
                unpacked_name(relative),
                archive.options,
                named=False,
            )


def _zipped(archive: Export) -> Iterator[tuple[str, int, IO[bytes]]]:
    with archive.binary() as stream, ZipFile(stream) as zipped:
        for member in zipped.infolist():
            if member.is_dir() or member.external_attr >> 28 == 0o12:  # a link
                continue
            try:
                content = zipped.open(member)
            except RuntimeError as error:  # NotImplementedError too
                raise Unreadable(
                    "the zip has a password or an unusual compression; unpack it first"
                ) from error
            with content:
                yield member.filename, member.file_size, content


def _tarred(archive: Export) -> Iterator[tuple[str, int, IO[bytes]]]:
    with archive.binary() as stream, tarfile.open(fileobj=stream, mode="r|") as tar:
        for member in tar:
            if member.isfile() and (content := tar.extractfile(member)):
                yield member.name, member.size, content
        # tarfile takes a missing or damaged header for the end, which two empty blocks mark.
        if tar.fileobj and tar.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise Unreadable(CUT_SHORT)
