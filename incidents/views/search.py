"""The search page. The box posts, as a log does not fit a URL; every reply names the link that repeats it."""

import lzma
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from http import HTTPStatus

from django.core.files.uploadedfile import UploadedFile
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views import View
from django_htmx.http import HttpResponseClientRedirect, replace_url

from incidents.analysis.query import MAX_TEXT_LENGTH, Query
from incidents.matching.answer import Answer, Verdict
from incidents.models import Incident, Source
from incidents.rendering.marks import Mark, Stretch
from incidents.search.filters import BadQualifier, facets_for
from incidents.search.models import PASTE_LIFETIME, Paste
from incidents.search.results import find
from incidents.search.syntax import Qualifier, Search, parse
from seenbefore.base.compression import unpacker_for
from seenbefore.base.links import absolute_url
from seenbefore.base.text import decode

PAGE_SIZE = 20
LINES_IN_BOX = 5
PAGE, RESULTS = "incidents/search.html", "incidents/_results.html"
TOO_LARGE = "This is more than 1 MB. Paste the part around the error."
ZIP_START = b"PK\x03\x04"


class SearchPage(View):
    def get(self, request: HttpRequest) -> HttpResponse:
        typed = request.GET.get("q", "")
        search, paste = parse(typed), None
        if key := request.GET.get("paste"):
            if not (paste := Paste.objects.filter(key=key).first() if key.isalnum() else None):
                problem = (
                    f"This pasted log is no longer stored. Pastes are kept for {PASTE_LIFETIME.days} days."
                )
                return render(request, PAGE, {"problem": problem}, status=HTTPStatus.NOT_FOUND)
            search, typed = Search(qualifiers=search.qualifiers, log=Query(paste.text)), paste.text
        elif search.log:
            return redirect(Links.to(search).url)
        return render(
            request, PAGE, {"typed": typed} | _context(Links(search, paste), request.GET.get("page"))
        )

    def post(self, request: HttpRequest) -> HttpResponse:
        is_live = "HX-Request" in request.headers
        typed, file = request.POST.get("q", "").replace("\r\n", "\n"), request.FILES.get("file")
        try:
            links = Links.to(parse(_checked(_text_of(file) if file else typed)))
        except BadLog as error:
            context = {"typed": typed, "problem": str(error)}
            return render(
                request, RESULTS if is_live else PAGE, context, status=HTTPStatus.UNPROCESSABLE_ENTITY
            )
        if not is_live:
            return redirect(links.url)
        if file:
            return HttpResponseClientRedirect(links.url)
        return replace_url(render(request, RESULTS, _context(links, None)), links.url)


class BadLog(ValueError):
    pass


def _checked(text: str) -> str:
    if len(text) > MAX_TEXT_LENGTH:
        raise BadLog(TOO_LARGE)
    return text


def _text_of(file: UploadedFile) -> str:
    """Rotated logs are compressed, so no more than the limit is ever unpacked."""
    head = file.read(16)
    file.seek(0)
    if head.startswith(ZIP_START):
        raise BadLog(f"{file.name} is a zip archive. Unpack it, and choose the log itself.")
    unpack = unpacker_for(head)
    try:
        content = (unpack(file) if unpack else file).read(MAX_TEXT_LENGTH + 1)
    except (OSError, EOFError, lzma.LZMAError, zlib.error):
        raise BadLog(f"{file.name} is damaged, and cannot be unpacked.") from None
    if len(content) > MAX_TEXT_LENGTH:
        raise BadLog(TOO_LARGE)
    try:
        text = decode(content)
    except ValueError as error:
        raise BadLog(f"{file.name} cannot be read as a log: {error}.") from None
    if not text.strip():
        raise BadLog(f"{file.name} is empty.")
    return text


@dataclass(frozen=True)
class Links:
    """The address of a search, and of its neighbours with one filter more or less."""

    search: Search
    paste: Paste | None

    @classmethod
    def to(cls, search: Search) -> "Links":
        return cls(search, Paste.keep(search.log) if search.log else None)

    @property
    def parameters(self) -> QueryDict:
        parameters = QueryDict(mutable=True)
        if self.paste:
            parameters["paste"] = self.paste.key
        if typed := str(self.search):
            parameters["q"] = typed
        return parameters

    @property
    def url(self) -> str:
        return reverse("search", query=self.parameters)

    @property
    def unfiltered(self) -> str:
        return replace(self, search=replace(self.search, qualifiers=())).url

    def toggling(self, qualifier: Qualifier) -> str:
        return replace(self, search=self.search.toggled(qualifier)).url


def _context(links: Links, page_number: str | None) -> dict[str, object]:
    search = links.search
    context: dict[str, object] = {
        "search": search,
        "links": links,
        "filters": [(qualifier, links.toggling(qualifier)) for qualifier in search.qualifiers],
        "failed_sources": Source.objects.exclude(sync_error=""),
    }
    try:
        results = find(search)
    except BadQualifier as error:
        return context | {"problem": str(error)}
    page = Paginator(results.ids, PAGE_SIZE).get_page(page_number)
    hits = results.hits(page.object_list)
    if search.log and (answer := results.answer):
        # The verdict stands whatever the filters hide.
        leader = answer.matches[0] if answer.matches and answer.verdict != Verdict.NEW else None
        hits = [hit for hit in hits if not leader or hit.incident != leader.incident]
        context |= {"answer": answer, "leader": leader, "log": PastedLog.of(search.log, answer)}
    facets = [
        (facet.title, [(option, links.toggling(option.qualifier)) for option in facet.options])
        for facet in facets_for(links.url, results.incidents, page.paginator.count)
    ]
    return context | {
        "results": results,
        "page": page,
        "hits": hits,
        "facets": facets,
        "share_url": absolute_url(links.url + (f"&page={page.number}" if page.number > 1 else "")),
        "nothing_imported": not page.paginator.count and not Incident.objects.exists(),
    }


@dataclass(frozen=True)
class PastedLog:
    """A pasted log with the lines that decided its verdict, or else with its signatures."""

    text: str
    marks: Sequence[Stretch]
    line: str = ""  # the most telling one
    line_number: int = 0

    @property
    def is_long(self) -> bool:
        return self.text.count("\n") >= LINES_IN_BOX

    @classmethod
    def of(cls, log: Query, answer: Answer) -> "PastedLog":
        starts = ((log.text.rfind(line), line) for line in answer.deciding_lines)
        marks = [Mark(start, start + len(line)) for start, line in starts if start >= 0]
        if not marks:
            return cls(log.text, log.sightings)
        start, end, _ = marks[0]
        return cls(log.text, marks, log.text[start:end], log.text.count("\n", 0, start) + 1)
