"""The reply to a command, a shortcut or a click. Only whoever asked sees it, unless it taught something."""

import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlencode
from xml.sax.saxutils import unescape

from django.conf import settings
from django.core.signing import BadSignature
from django.urls import reverse

from incidents.alerts.models import Alert
from incidents.analysis.query import Query
from incidents.lessons.models import InvalidLesson, LessonKind
from incidents.matching.matcher import match
from incidents.models import Problem
from incidents.notifications.content import alert_message, text_message
from incidents.notifications.kinds import slack
from incidents.notifications.kinds.slack import Json, message_body, note_block
from incidents.notifications.message import Suggestion
from incidents.notifications.models import Destination
from incidents.notifications.quoting import Clearance
from incidents.slack.users import NoAccount, SlackUsers
from incidents.triage import actions
from seenbefore.base.links import absolute_url

Payload = dict[str, Any]

# With its label, a link must fit a section of 3,000 characters.
MAX_URL_LENGTH = 2000

_FOR_THE_ASKER = {"response_type": "ephemeral", "replace_original": False}
_TEXT_KEYS = ("pretext", "title", "text", "value", "preview")
# Rich text repeats the message's own text.
_SKIPPED_BLOCKS = ("actions", "rich_text")
_LINK_OR_MENTION = re.compile(r"<((?:\w+:|[@#!])[^<>|]*+)(?:\|([^<>]*+))?>")


def to_command(payload: Payload, users: SlackUsers) -> Json:
    text = _as_typed(payload.get("text", ""))
    if text.lower() in ("", "help"):
        return notice(
            f"Put an error or a piece of a log after {payload['command']}. Only you see the answer."
        )
    try:
        users.account(payload["user_id"])
    except NoAccount as refusal:
        return notice(str(refusal), _search_url(text))
    return _answer(text, _clearance(payload["channel_id"], payload.get("channel_name", "")))


def to_shortcut(payload: Payload, users: SlackUsers) -> Json:
    """A message that links to an alert gets that alert's answer, which its collected logs went into."""
    message, channel = payload["message"], payload["channel"]
    alert = _linked_alert(message)
    text = "\n".join(dict.fromkeys(map(_as_typed, _texts(message)))).strip()
    try:
        user = users.account(payload["user"]["id"])
    except NoAccount as refusal:
        return notice(str(refusal), absolute_url(alert.get_absolute_url()) if alert else _search_url(text))
    clearance = _clearance(channel["id"], channel.get("name", ""))
    if alert:
        return message_body(alert_message(alert, clearance), with_buttons=user.can_edit) | _FOR_THE_ASKER
    return _answer(text, clearance) if text else notice("That message has no text to match.")


def to_click(payload: Payload, users: SlackUsers) -> Json:
    [action] = payload["actions"]
    try:
        suggestion = Suggestion.from_signed(action.get("value", ""))
    except BadSignature:
        return notice("That button is not from this installation. Follow the message's link instead.")
    alert = Alert.objects.filter(pk=suggestion.alert_id).first()
    problem = Problem.objects.filter(pk=suggestion.problem_id).select_related("incident").first()
    if alert is None or problem is None:
        return notice("That alert or its ticket is no longer in Seenbefore.")
    url, kind = absolute_url(alert.get_absolute_url()), LessonKind(action["action_id"])
    try:
        user = users.account(payload["user"]["id"])
        if not user.can_edit:
            return notice("Confirming and rejecting need the editor role.", url)
        actions.judge(kind, alert, problem.incident, user.username, problem.anchor)
    except (NoAccount, InvalidLesson) as refusal:
        return notice(str(refusal), url)
    verb = "confirmed" if kind == LessonKind.CONFIRM else "rejected"
    return _with_outcome(payload.get("message", {}), f"{user} {verb} this match.", url)


def notice(text: str, url: str = "") -> Json:
    block = note_block(text, url or absolute_url(reverse("search")), "Open Seenbefore")
    return {"text": slack.escaped(text), "blocks": [block], **_FOR_THE_ASKER}


def _answer(text: str, clearance: Clearance) -> Json:
    answer = match(Query.from_text(text))
    url = _search_url(text, *answer.deciding_lines)
    return message_body(text_message(answer, clearance, url)) | _FOR_THE_ASKER


def _with_outcome(message: Payload, outcome: str, url: str) -> Json:
    """The message without its buttons. The outcome is at its top, so that nobody acts on a rejected match."""
    # Slack does not send a message back if only one person could see it.
    kept = [block for block in message.get("blocks", []) if block["type"] != "actions"]
    blocks = [*kept[:1], note_block(outcome, url, "Open the alert, or undo"), *kept[1:]]
    return {"text": slack.escaped(outcome), "blocks": blocks, "replace_original": True}


def _clearance(channel_id: str, channel_name: str) -> Clearance:
    """That of the destinations that post to the channel. Any other channel gets only links."""
    names = {channel_id, channel_name} - {""}
    bots = Destination.objects.filter(kind=slack.BOT.name, enabled=True)
    return Clearance.of(bot for bot in bots if bot.recipient.removeprefix("#") in names)


def _search_url(*texts: str) -> str:
    """For the first text that a link has room for."""
    page = absolute_url(reverse("search"))
    for text in texts:
        if len(url := f"{page}?{urlencode({'q': Query.from_text(text).text})}") <= MAX_URL_LENGTH:
            return url
    return page


def _texts(part: object) -> Iterator[str]:
    """Alertmanager and other bots write in attachments, fields and blocks rather than in `text`."""
    if isinstance(part, list):
        for item in part:
            yield from _texts(item)
    elif isinstance(part, dict) and part.get("type") not in _SKIPPED_BLOCKS:
        for key, value in part.items():
            if not isinstance(value, str):
                yield from _texts(value)
            elif key in _TEXT_KEYS:
                yield value


def _as_typed(text: str) -> str:
    """Slack wraps addresses in angle brackets, and escapes those that people typed."""
    text = _LINK_OR_MENTION.sub(lambda link: link[2] or link[1], text)
    return unescape(text).replace("```", "\n").strip()


def _linked_alert(message: Payload) -> Alert | None:
    """By the link in our own message, or by the one that Alertmanager's template adds."""
    own = re.escape(settings.BASE_URL)
    link = re.search(rf"{own}/(?:alerts/(\d{{1,18}})\b|a/([\w-]+))", json.dumps(message))
    if link is None:
        return None
    answered = Alert.objects.exclude(match=None)
    if link[1]:
        return answered.filter(pk=link[1]).first()
    posted = datetime.fromtimestamp(float(message["ts"]), UTC)
    return answered.filter(fingerprint=link[2], starts_at__lte=posted).order_by("starts_at").last()
