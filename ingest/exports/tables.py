"""Tables as trackers write them and as spreadsheets save them again: CSV and .xlsx."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import islice

from incidents.documents import Document
from incidents.plain_text import one_line
from ingest.dates import AmbiguousDate, DateOrder, order_of, parse_moment
from ingest.exports.export import Export
from ingest.exports.refusals import CUT_SHORT, MAX_RECORD, TOO_LARGE, Refusal, Unreadable
from ingest.exports.workbooks import sheet_names, sheet_rows
from ingest.markup.pieces import tidy
from ingest.records import InvalidRecord

DELIMITERS = ",;\t|"
MAX_TITLE_ROWS = 20
DATE_COLUMNS = ("created", "updated", "resolved")

Cells = Iterator[tuple[int, list[str]]]  # each row with its line, or its number in the sheet

csv.field_size_limit(MAX_RECORD)


@dataclass(frozen=True)
class Layout:
    """The columns of one tracker's export."""

    headings: Mapping[str, Sequence[str]]  # a column's name here, and what exports call it
    required: Sequence[set[str]]  # a header has at least one column of each set

    @cached_property
    def names(self) -> dict[str, str]:
        return {_plain(heading): name for name, headings in self.headings.items() for heading in headings}

    def columns(self, row: list[str]) -> dict[str, list[int]]:
        """Empty unless the row is the header. Jira repeats a column for each of its values."""
        columns = defaultdict(list)
        for index, heading in enumerate(row):
            if name := self.names.get(_plain(heading[:80])):
                columns[name].append(index)
        return dict(columns) if all(wanted & columns.keys() for wanted in self.required) else {}


@dataclass(frozen=True)
class Table:
    export: Export
    delimiter: str
    header: list[str]
    header_line: int
    columns: dict[str, list[int]]
    sheet: str = ""  # of a workbook, which has no delimiter

    @classmethod
    def find(cls, export: Export, layout: Layout) -> "Table | None":
        return next(iter(find_tables(export, layout)), None)

    @cached_property
    def other_columns(self) -> dict[str, list[int]]:
        """By heading, those that the layout does not know."""
        known = {index for indexes in self.columns.values() for index in indexes}
        columns = defaultdict(list)
        for index, heading in enumerate(self.header):
            if index not in known and heading.strip():
                columns[one_line(heading)].append(index)
        return dict(columns)

    def read(self, convert: Callable[["Row"], Document]) -> Iterator[Document | Refusal]:
        for line, cells in self._rows():
            if any(cell.strip() for cell in cells[len(self.header) :]):
                cause = f"the row has {len(cells)} cells, but the header has {len(self.header)}"
                yield self.export.refusal(line, cause)
            else:
                yield self.export.attempt(line, convert, Row(self, cells))

    def moment(self, text: str) -> datetime | None:
        options = self.export.options
        try:
            try:
                return parse_moment(text, order=options.date_order, zone=options.zone)
            except AmbiguousDate:
                return parse_moment(text, order=self._date_order, zone=options.zone)
        except AmbiguousDate as error:
            raise InvalidRecord(f"{error}; set the date order (--date-order)") from error
        except ValueError as error:
            raise InvalidRecord(str(error)) from error

    @cached_property
    def _date_order(self) -> DateOrder | None:
        """One date with a day above 12 settles it for the whole file."""
        with suppress(Unreadable):
            dates = (Row(self, cells).word(name) for _, cells in self._rows() for name in DATE_COLUMNS)
            return next(filter(None, map(order_of, dates)), None)
        return None

    def _rows(self) -> Cells:
        rows = self._csv_rows() if self.delimiter else sheet_rows(self.export, self.sheet)
        for line, cells in rows:
            if line > self.header_line and cells != self.header and any(cell.strip() for cell in cells):
                yield line, cells

    def _csv_rows(self) -> Cells:
        start, size, last = 1, 0, ""

        def lines() -> Iterator[str]:
            nonlocal size, last
            while last := stream.readline(MAX_RECORD):
                if (size := size + len(last)) >= MAX_RECORD:
                    raise Unreadable(TOO_LARGE, start)
                yield last

        with self.export.text() as stream:
            reader = csv.reader(lines(), delimiter=self.delimiter, skipinitialspace=True)
            for cells in reader:
                # The reader does not say that it ran off the end inside a quoted cell.
                if not last or (len(cells) < len(self.header) and not last.endswith("\n")):
                    raise Unreadable(CUT_SHORT, start)
                yield start, cells
                start, size = reader.line_num + 1, 0


@dataclass(frozen=True, slots=True)
class Row:
    table: Table
    cells: list[str]

    def at(self, indexes: Iterable[int]) -> tuple[str, ...]:
        cells = (self.cells[index] for index in indexes if index < len(self.cells))
        return tuple(text for cell in cells if cell and (text := tidy(cell).strip()))

    def texts(self, name: str) -> tuple[str, ...]:
        return self.at(self.table.columns.get(name, ()))

    def text(self, name: str) -> str:
        return next(iter(self.texts(name)), "")

    def word(self, name: str) -> str:
        return one_line(self.text(name))

    def required(self, name: str) -> str:
        if not (word := self.word(name)):
            raise InvalidRecord(f"the row has no {name}")
        return word

    def moment(self, name: str) -> datetime | None:
        return self.table.moment(self.word(name))


def find_tables(export: Export, layout: Layout) -> list[Table]:
    """The one table of a CSV file, or each sheet of a workbook that has the layout's header."""
    if export.suffix == ".xlsx":
        tables = (
            _table(export, layout, sheet_rows(export, sheet), "", sheet) for sheet in sheet_names(export)
        )
        return list(filter(None, tables))
    for delimiter in DELIMITERS:
        reader = csv.reader(
            io.StringIO(export.head, newline=None), delimiter=delimiter, skipinitialspace=True
        )
        with suppress(csv.Error):
            if table := _table(export, layout, ((reader.line_num, cells) for cells in reader), delimiter):
                return [table]
    return []


def _table(export: Export, layout: Layout, rows: Cells, delimiter: str, sheet: str = "") -> Table | None:
    for line, cells in islice(rows, MAX_TITLE_ROWS):
        if columns := layout.columns(cells):
            return Table(export, delimiter, cells, line, columns, sheet)
    return None


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading.casefold())
