"""What the forms of sources, collectors, destinations and digests share."""

import re
import ssl
from collections.abc import Iterable
from typing import Any, TypeVar

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError

from seenbefore.base.http import tls_context
from seenbefore.base.vault import ENV_PREFIX

F = TypeVar("F", bound=forms.BaseForm)


class ListField(forms.CharField):
    """A list, or a text whose items are separated by commas or line breaks. `max_length` is an item's."""

    max_items = 200

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {}  # The browser would hold the whole text to `max_length`.

    def prepare_value(self, value: object) -> object:
        return ", ".join(map(str, value)) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        parts = value if isinstance(value, list) else re.split(r"[,\r\n]", str(value or ""))
        items = list(dict.fromkeys(filter(None, map(self.to_python, parts))))
        if len(items) > self.max_items:
            raise ValidationError(f"Give at most {self.max_items}.")
        if not all(map(str.isprintable, items)):
            raise ValidationError("Each must have only printable characters.")
        for item in items or [""]:
            super().clean(item)
        return items


def as_secret(field: forms.Field, saved: str) -> None:
    """A saved secret is never shown, and stays unless it is replaced."""
    field.widget = forms.PasswordInput({"autocomplete": "new-password"})
    field.help_text = f"{field.help_text} It is stored encrypted; or write {ENV_PREFIX}VARIABLE."
    if saved:
        field.required = False
        hint = saved if saved.startswith(ENV_PREFIX) else "Saved"
        field.widget.attrs["placeholder"] = f"{hint}. Leave it empty to keep it."


def clean_certificate(pem: str) -> str:
    pem = pem.replace("\r\n", "\n")
    if "PRIVATE KEY" in pem:
        raise ValidationError("This holds a private key. Give only the certificate.")
    try:
        tls_context(pem)
    except (ssl.SSLError, TypeError, ValueError):
        raise ValidationError("This is not a certificate in PEM form.") from None
    return pem


def validated(form: F, given: Iterable[str], owner: str) -> F:
    """For values from a command, a file or the API, where a setting that the form lacks is a mistake."""
    if unknown := sorted(set(given) - form.fields.keys()):
        raise ValidationError(dict.fromkeys(unknown, f"{owner} has no such setting."))
    if not form.is_valid():
        raise ValidationError(form.errors.as_data())
    return form


def faults_of(error: ValidationError) -> list[str]:
    """For the terminal, each after the name of its field."""
    by_field = error.message_dict if hasattr(error, "error_dict") else {NON_FIELD_ERRORS: error.messages}
    return [
        message if field == NON_FIELD_ERRORS else f"{field}: {message}"
        for field, messages in by_field.items()
        for message in messages
    ]
