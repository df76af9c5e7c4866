"""The search page. The box posts, as a log does not fit a URL; every reply names the link that repeats it."""

from dataclasses import dataclass, replace
from http import HTTPStatus

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views import View
from django_htmx.http import replace_url

from incidents.analysis.query import MAX_TEXT_LENGTH, Query
from incidents.matching.answer import Verdict
from incidents.models import Incident, Source
from incidents.search.facets import facets_for
from incidents.search.filters import BadQualifier
from incidents.search.models import PASTE_LIFETIME, Paste
from incidents.search.results import find
from incidents.search.syntax import Qualifier, Search, parse
from seenbefore.base.links import absolute_url

PAGE_SIZE = 20
PAGE, RESULTS = "incidents/search.html", "incidents/_results.html"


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
        is_typing = "HX-Request" in request.headers
        typed = request.POST.get("q", "").replace("\r\n", "\n")
        if len(typed) > MAX_TEXT_LENGTH:
            context = {"typed": typed, "problem": "This is more than 1 MB. Paste the part around the error."}
            return render(
                request, RESULTS if is_typing else PAGE, context, status=HTTPStatus.UNPROCESSABLE_ENTITY
            )
        links = Links.to(parse(typed))
        if not is_typing:
            return redirect(links.url)
        return replace_url(render(request, RESULTS, _context(links, None)), links.url)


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

    def toggling(self, qualifier: Qualifier) -> str:
        return replace(self, search=self.search.toggled(qualifier)).url


def _context(links: Links, page_number: str | None) -> dict[str, object]:
    search = links.search
    context: dict[str, object] = {
        "search": search,
        "links": links,
        "share_url": absolute_url(links.url),
        "filters": [(qualifier, links.toggling(qualifier)) for qualifier in search.qualifiers],
        "failed_sources": Source.objects.exclude(sync_error=""),
    }
    try:
        results = find(search)
    except BadQualifier as error:
        return context | {"problem": str(error)}
    page = Paginator(results.ids, PAGE_SIZE).get_page(page_number)
    hits = results.hits(page.object_list)
    answer, leader = results.answer, None
    if answer and answer.verdict != Verdict.NEW and hits and hits[0].incident == answer.matches[0].incident:
        leader = hits.pop(0)
    facets = [
        (facet.title, [(option, links.toggling(option.qualifier)) for option in facet.options])
        for facet in facets_for(links.url, results.incidents, page.paginator.count)
    ]
    return context | {
        "results": results,
        "page": page,
        "leader": leader,
        "hits": hits,
        "facets": facets,
        "nothing_imported": not page.paginator.count and not Incident.objects.exists(),
    }
