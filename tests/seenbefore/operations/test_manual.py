"""The reference pages say what the code does."""

import pkgutil
import re

import pytest

from tests.support.installation import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# By the rows of docs/limits.md.
CONSTANTS = {
    "Webhooks": "seenbefore.operations.rates.WEBHOOKS.per_window",
    "Logins": "seenbefore.operations.rates.LOGINS.per_window",
    "Other requests": "seenbefore.operations.rates.REQUESTS.per_window",
    "Any request": "seenbefore.management.commands.serve.MAX_REQUEST_BYTES",
    "A form, without its files": "seenbefore.settings.DATA_UPLOAD_MAX_MEMORY_SIZE",
    "JSON to the API or the webhook": "seenbefore.base.api.MAX_BODY_BYTES",
    "A request to the MCP server": "incidents.mcp.view.MAX_BODY_BYTES",
    "Results on an API page": "seenbefore.base.api.Pagination.max_page_size",
    "A search, or a question to `match`": "incidents.analysis.query.MAX_TEXT_LENGTH",
    "Matches asked for": "incidents.api.match.MAX_LIMIT",
    "Alerts in a webhook": "incidents.alerts.payload.MAX_ALERTS",
    "Labels, or annotations, of an alert": "incidents.alerts.payload.MAX_PAIRS",
    "A label's name": "incidents.alerts.payload.MAX_NAME_LENGTH",
    "A label's value": "incidents.alerts.payload.MAX_LABEL_LENGTH",
    "An annotation": "incidents.alerts.payload.MAX_ANNOTATION_LENGTH",
    "Output pasted into an alert": "incidents.triage.forms.MAX_PASTE_LENGTH",
    "A rules file to preview": "incidents.triage.coverage.MAX_FILE_BYTES",
    "A cause, workaround or fix": "incidents.lessons.corrections.MAX_PASSAGE_LENGTH",
    "The description of an incident written here": "incidents.triage.forms.MAX_DESCRIPTION_LENGTH",
    "A rule's pattern": "incidents.lessons.rules.MAX_PATTERN_LENGTH",
    "Label matchers": "incidents.label_matchers.MAX_LENGTH",
    "A tracker's reply": "ingest.remote.http.MAX_REPLY_BYTES",
    "A text attachment": "ingest.remote.attachments.MAX_BYTES",
    "Attachments of a ticket": "ingest.remote.attachments.MAX_PER_TICKET",
    "A file for `apply`": "seenbefore.operations.declared.reading.MAX_BYTES",
    "Its levels": "seenbefore.operations.declared.reading.MAX_DEPTH",
}


def variables(*paths):
    return {name for path in paths for name in re.findall(r"SEENBEFORE_[A-Z_]+", path.read_text())}


def test_every_variable_is_listed_and_every_listed_one_exists():
    code = [
        path for package in ("seenbefore", "incidents", "ingest") for path in (ROOT / package).rglob("*.py")
    ]

    assert variables(ROOT / "docs/settings.md") == variables(*code, ROOT / "docker-compose.yml")


def test_the_stated_limits_are_the_real_ones():
    rows = re.findall(r"^\| ([^|]+) \| ([\d,]+)( MB)? \|", (ROOT / "docs/limits.md").read_text(), re.M)
    stated = {what: int(figure.replace(",", "")) * (2**20 if unit else 1) for what, figure, unit in rows}

    assert stated == {what: pkgutil.resolve_name(constant) for what, constant in CONSTANTS.items()}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_between_pages_lands(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text(), re.M)
            assert anchor in {
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            }
