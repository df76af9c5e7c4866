"""The shared components. docs/frontend.md shows the common ones in use."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from math import ceil
from typing import Any

from django import template
from django.core.paginator import Page
from django.forms import BaseForm, BoundField
from django.http import QueryDict
from django.urls import NoReverseMatch, reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import mark_safe
from django.utils.text import Truncator, slugify

from incidents.analysis.blocks import FENCE
from incidents.matching.answer import Evidence
from incidents.models import Finding, Incident
from incidents.plain_text import with_short_hashes, without_colours
from incidents.rendering.charts import Bar
from incidents.rendering.logs import log_html
from incidents.rendering.marks import MarkedText, Stretch
from incidents.rendering.text import Anchor, command_html, copy_button_html, entry_html

register = template.Library()

Context = dict[str, object]

_AGE_UNITS = (("y", 365 * 86400), ("mo", 30 * 86400), ("d", 86400), ("h", 3600), ("min", 60))


@register.simple_tag(takes_context=True)
def nav_link(context: template.RequestContext, url_name: str, label: str) -> str:
    try:
        url = reverse(url_name)
    except NoReverseMatch:
        return ""
    path = context.request.path
    if path == url or path.startswith(f"{url}/"):
        return format_html('<a href="{}" aria-current="page">{}</a>', url, label)
    return format_html('<a href="{}">{}</a>', url, label)


@register.inclusion_tag("components/field.html")
def field(bound: BoundField) -> Context:
    return {"field": bound}


@register.inclusion_tag("components/form_fields.html")
def form_fields(form: BaseForm) -> Context:
    return {"form": form}


@register.inclusion_tag("components/pagination.html", takes_context=True)
def pagination(context: template.RequestContext, page: Page[Any], query: QueryDict | None = None) -> Context:
    return {"page": page, "parameters": context.request.GET if query is None else query}


@register.simple_tag
def verdict_badge(verdict: str | None, large: bool = False) -> str:
    word = verdict or "pending"
    return format_html('<span class="verdict {}{}">{}</span>', word, " large" * large, word.capitalize())


@register.simple_tag
def key_before(title: object, incident: Incident) -> str:
    """A runbook's key is often its title over again."""
    if slugify(incident.key).replace("-", "") == slugify(str(title)).replace("-", "") != "":
        return ""
    return format_html('<span class="key">{}</span>', incident.cited_key)


@register.filter
def age(moment: datetime) -> str:
    seconds = (timezone.now() - moment).total_seconds()
    for unit, length in _AGE_UNITS:
        if count := int(abs(seconds) // length):
            return f"{count} {unit} ago" if seconds > 0 else f"in {count} {unit}"
    return "just now"


@register.simple_tag
def when(moment: datetime | None, short: bool = False) -> str:
    """Age and UTC; when `short`, UTC is left to the tooltip."""
    if not moment:
        return "never"
    moment = moment.astimezone(UTC)
    clock = f"{moment:%H:%M} UTC"
    full = f"{moment.day} {moment:%b %Y}, {clock}"
    exact = clock if moment.date() == timezone.now().date() else full
    text = age(moment) if short else f"{age(moment)} ({exact})"
    return format_html('<time datetime="{}" title="{}">{}</time>', moment.isoformat(), full, text)


@register.filter
def one_line(text: str, length: int = 280) -> str:
    words = FENCE.sub("", without_colours(text)).replace("`", "").split()
    return Truncator(with_short_hashes(" ".join(words))).chars(length)


@register.simple_tag
def entry_text(text: str, marks: Iterable[Stretch] = (), findings: Iterable[Finding] = ()) -> str:
    """`place_of` links to each of the findings."""
    anchors = {Anchor(finding.start, place_of(finding)) for finding in findings if finding.start}
    return mark_safe(entry_html(MarkedText(text, marks), anchors=anchors))


@register.filter
def place_of(finding: Finding) -> str:
    """Its id on the incident's page. The entry's would not do: a saved page is one long entry."""
    return f"entry-{finding.entry_id}" + (f"-{finding.start}" if finding.start else "")


@register.simple_tag
def quote_text(text: str) -> str:
    return mark_safe(entry_html(MarkedText(text), is_quote=True))


@register.simple_tag
def log(text: str, marks: Iterable[Stretch] = ()) -> str:
    return mark_safe(log_html(MarkedText(text, marks), 0, len(text)))


@register.simple_tag
def highlighted(text: str, marks: Iterable[Stretch]) -> str:
    return mark_safe(MarkedText(text, marks).html(0, len(text)))


@register.simple_tag
def command(text: str) -> str:
    return mark_safe(command_html(text))


@register.simple_tag
def copy_button(text: str, label: str = "Copy") -> str:
    return mark_safe(copy_button_html(text, label))


@register.inclusion_tag("components/quote.html")
def quote(finding: Finding, incident: Incident | None = None) -> Context:
    """With its incident, it also links to its place in the thread."""
    return {"finding": finding, "incident": incident}


@register.inclusion_tag("components/evidence.html")
def evidence_list(evidence: Iterable[Evidence]) -> Context:
    return {"evidence": sorted(evidence, key=lambda item: item.against)}


@register.inclusion_tag("components/bar_chart.html")
def bar_chart(bars: Sequence[Bar], label: str) -> Context:
    if not bars:
        return {}
    tallest = max(bar.value for bar in bars) or 1
    return {
        "bars": bars,
        "columns": [(bar, ceil(100 * bar.value / tallest)) for bar in bars],
        "first": bars[0],
        "last": bars[-1],
        "total": sum(bar.value for bar in bars),
        "label": label,
    }
