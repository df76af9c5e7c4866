"""Slack, by incoming webhook or by bot token."""

import json
from html import escape
from urllib.parse import quote

from django.conf import settings

from incidents.notifications.kinds.base import DeliveryFailed, Envelope, Kind, Setting
from incidents.notifications.kinds.http import post_json, validate_url
from incidents.notifications.message import Message, defused

API_URL = "https://slack.com/api"
MAX_SECTION_LENGTH = 3000
MAX_FALLBACK_BYTES = 3000
# By action id. incidents.slack hears the clicks.
BUTTONS = {"confirm": "This is it", "reject": "Not this"}
_WORTH_A_RETRY = set(
    "fatal_error internal_error rate_limited ratelimited request_timeout service_unavailable".split()
)

Json = dict[str, object]


def send_to_webhook(envelope: Envelope, message: Message) -> None:
    post_json(envelope.url, json.dumps(message_body(message)).encode())


def send_as_bot(envelope: Envelope, message: Message) -> str:
    # The app's token goes only to the app's address.
    api_url, token = (envelope.url or API_URL, envelope.secret)
    if not token:
        api_url, token = settings.SLACK_API_URL, settings.SLACK_BOT_TOKEN
    if not token:
        raise DeliveryFailed(
            "It has no bot token, and SEENBEFORE_SLACK_BOT_TOKEN is not set.", permanent=True
        )
    # Slack tells only the app that posted a button of its clicks.
    hears_clicks = bool(settings.SLACK_APP_TOKEN) and token == settings.SLACK_BOT_TOKEN
    body = message_body(message, with_buttons=hears_clicks) | {"channel": envelope.recipient}
    if envelope.thread:
        body |= {"thread_ts": envelope.thread, "reply_broadcast": True}
    url = f"{api_url.rstrip('/')}/chat.postMessage"
    text = post_json(url, json.dumps(body).encode(), {"Authorization": f"Bearer {token}"})
    try:
        reply = json.loads(text)
    except ValueError:
        reply = None
    if not isinstance(reply, dict):
        raise DeliveryFailed("The reply is not that of Slack's API.", permanent=True)
    if not reply.get("ok"):
        error = str(reply.get("error"))
        raise DeliveryFailed(f"Slack answered: {error}", permanent=error not in _WORTH_A_RETRY)
    return envelope.thread or str(reply.get("ts", ""))


def message_body(message: Message, *, with_buttons: bool = False) -> Json:
    """Words from alerts and tickets go in plain text, where `*` and `_` stay as they were written."""
    blocks: list[Json] = [{"type": "header", "text": _plain(message.headline, 150)}]
    if message.place:
        blocks.append({"type": "context", "elements": [_plain(message.place)]})
    for part in message.parts:
        label = _link(part.url, part.label) if part.url else part.label
        blocks.append({"type": "context", "elements": [_markup(f"*{label}*")]})
        blocks.append({"type": "section", "text": _plain(part.shown)})
    blocks.append({"type": "section", "text": _markup(_link(message.url, message.invitation))})
    if with_buttons and message.suggestion:
        value = message.suggestion.signed()
        buttons = [
            {"type": "button", "action_id": action, "text": _plain(label), "value": value}
            for action, label in BUTTONS.items()
        ]
        blocks.append({"type": "actions", "elements": buttons})
    return {
        "text": escape(message.fitted(MAX_FALLBACK_BYTES), quote=False),
        "blocks": blocks,
        "unfurl_links": False,
        "unfurl_media": False,
    }


def note_block(text: str, url: str, label: str) -> Json:
    """Small print with a link."""
    return {"type": "context", "elements": [_plain(text), _markup(_link(url, label))]}


def _plain(text: str, length: int = MAX_SECTION_LENGTH) -> Json:
    text = escaped(text)
    if len(text) > length:
        head, ampersand, tail = text[: length - 1].rpartition("&")
        text = f"{head if ampersand and ';' not in tail else text[: length - 1]}…"
    return {"type": "plain_text", "text": text, "emoji": False}


def _markup(text: str) -> Json:
    return {"type": "mrkdwn", "text": text, "verbatim": True}


def _link(url: str, label: str) -> str:
    return f"<{escape(quote(url, safe='%/:?#@!$&()+,;=[]'))}|{escaped(label)}>"


def escaped(text: str) -> str:
    return escape(defused(text), quote=False)


WEBHOOK = Kind(
    "slack",
    "Slack webhook",
    "Posts to one channel. The quickest to set up.",
    {"url": Setting("Webhook URL", "From your Slack app's Incoming Webhooks page.", validate_url)},
    send_to_webhook,
)
BOT = Kind(
    "slack-bot",
    "Slack bot",
    "Posts with a bot token, and puts a follow-up in the thread of the first message.",
    {
        "recipient": Setting("Channel", "Its ID, or a name such as #oncall. Invite the bot to it."),
        "secret": Setting(
            "Bot token",
            "It begins with xoxb- and needs chat:write. If the Slack app is set up, leave it empty.",
            fallback="SLACK_BOT_TOKEN",
        ),
        "url": Setting("API address", f"Only if it is not {API_URL}.", validate_url, required=False),
    },
    send_as_bot,
)
