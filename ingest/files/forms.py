from collections.abc import Callable
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from ingest.dates import DateOrder
from ingest.exports.refusals import MEGABYTE
from ingest.files.models import Upload
from ingest.files.options import checked_encoding, checked_origin, checked_zone
from ingest.files.uploads import keep

MAX_UPLOAD = 100 * MEGABYTE
DATE_ORDERS = [
    ("", "Work it out from the file"),
    (DateOrder.DAY_FIRST.value, "Day first: 31/01/25"),
    (DateOrder.MONTH_FIRST.value, "Month first: 01/31/25"),
    (DateOrder.YEAR_FIRST.value, "Year first: 25/01/31"),
]


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    widget = FilesInput

    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        clean_one = super().clean
        files: list[UploadedFile] = [clean_one(file, initial) for file in data or [None]]
        if sum(file.size or 0 for file in files) > MAX_UPLOAD:
            raise forms.ValidationError(
                f"This is more than {MAX_UPLOAD // MEGABYTE} MB. "
                "Compress it with gzip or xz, or run “seenbefore ingest” on the server."
            )
        return files


class UploadForm(forms.Form):
    exports = FilesField(
        label="Files",
        max_length=255,
        allow_empty_file=True,
        help_text=f"Up to 100 files, of {MAX_UPLOAD // MEGABYTE} MB together. Zip, tar and gzip are opened.",
    )
    origin = forms.CharField(
        label="Tracker address (optional)",
        required=False,
        max_length=500,
        widget=forms.URLInput(attrs={"placeholder": "https://jira.example.org"}),
        help_text="For files that do not name their tracker, such as CSV. Their tickets then get links.",
    )
    date_order = forms.ChoiceField(choices=DATE_ORDERS, required=False)
    time_zone = forms.CharField(
        required=False,
        max_length=64,
        help_text="Of dates that name none, such as Europe/Berlin. UTC if empty.",
    )
    encoding = forms.CharField(
        required=False, max_length=40, help_text="Such as cp1251. Unicode and Windows-1252 are detected."
    )

    def clean_origin(self) -> str:
        return self._checked("origin", checked_origin)

    def clean_time_zone(self) -> str:
        return self._checked("time_zone", checked_zone)

    def clean_encoding(self) -> str:
        return self._checked("encoding", checked_encoding)

    def save(self) -> list[Upload]:
        options = {name: value for name, value in self.cleaned_data.items() if name != "exports"}
        uploads = []
        for file in self.cleaned_data["exports"]:
            uploads.append(Upload(name=file.name, size=file.size, **options))
            keep(uploads[-1], file)
        return uploads

    def _checked(self, name: str, check: Callable[[str], object]) -> str:
        try:
            return str(check(self.cleaned_data[name])) if self.cleaned_data[name] else ""
        except ValueError as error:
            raise forms.ValidationError(f"{error}.") from error
