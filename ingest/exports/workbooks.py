"""The sheets of an .xlsx file, as rows of text."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from ingest.exports.export import Export
from ingest.exports.refusals import MEGABYTE, Unreadable

if TYPE_CHECKING:
    from openpyxl import Workbook

MAX_XML = 256 * MEGABYTE


def sheet_names(export: Export) -> list[str]:
    with _opened(export) as workbook:
        return [sheet.title for sheet in workbook.worksheets]


def sheet_rows(export: Export, name: str) -> Iterator[tuple[int, list[str]]]:
    from openpyxl.utils.escape import unescape

    with _opened(export) as workbook:
        sheet = workbook[name]
        sheet.reset_dimensions()  # Some writers state too few rows.
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            yield number, [unescape(_text(value)) for value in values]


def _text(value: object) -> str:
    if isinstance(value, datetime):  # kept as a fraction of days, which may fall just short of the second
        return (value + timedelta(seconds=0.5)).isoformat(timespec="seconds")
    return "" if value is None else str(value)


@contextmanager
def _opened(export: Export) -> Iterator["Workbook"]:
    from openpyxl import load_workbook  # slow to import

    try:
        with (
            export.office_file(MAX_XML) as file,
            closing(load_workbook(file, read_only=True, data_only=True, keep_links=False)) as workbook,
        ):
            yield workbook
    except (KeyError, ValueError, SyntaxError) as error:
        raise Unreadable(f"the workbook is damaged ({str(error)[:100]})") from error
