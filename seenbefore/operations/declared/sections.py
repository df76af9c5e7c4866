"""How each kind of declaration finds its row and is saved: by the same form as on its page."""

from collections.abc import Callable
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.db.models import Model
from django.forms.models import model_to_dict

from incidents.collectors.forms import CollectorForm, configure_collector
from incidents.collectors.models import Collector
from incidents.digests.forms import SubscriptionForm, configure_subscription
from incidents.digests.models import Subscription
from incidents.models import Source
from incidents.notifications.forms import DestinationForm, configure_destination
from incidents.notifications.models import Destination
from ingest.models import Connection
from ingest.sources.forms import ConnectionForm, connection_at, form_for_values
from seenbefore.base import vault
from seenbefore.operations.declared.reading import Values


@dataclass(frozen=True)
class Saved:
    row: Model
    before: Values | None  # None if it is new
    after: Values


def save_source(values: Values) -> Saved:
    _require_variable(values, "token")
    connection = connection_at(str(values.pop("url", "")), str(values.pop("kind", None) or ""))
    before = None if connection._state.adding else _source_settings(connection)
    blank = ConnectionForm(None, Connection(source=Source(), kind=connection.kind))
    defaults = {name: blank.initial.get(name) for name in blank.fields}
    connection = form_for_values(connection, defaults | values).save()
    return Saved(connection, before, _source_settings(connection))


def _source_settings(connection: Connection) -> Values:
    return {**ConnectionForm(None, connection).initial, "token": connection.token}


def save_destination(values: Values) -> Saved:
    _require_variable(values, "secret")
    stored = Destination.objects.filter(name=values.get("name")).first()
    before = _destination_settings(stored) if stored else None
    destination = configure_destination(values | {"sources": _source_ids(values.get("sources"))})
    return Saved(destination, before, _destination_settings(destination))


def _destination_settings(destination: Destination) -> Values:
    settings = model_to_dict(destination, [*DestinationForm.Meta.fields, "kind", "secret", "recipient"])
    return settings | {"url": _comparable(destination.url)}


def _comparable(sealed: str) -> str:
    """Sealing the same text twice gives different results."""
    try:
        return sealed if sealed.startswith(vault.ENV_PREFIX) else vault.unseal(sealed)
    except vault.SecretUnavailable:
        return sealed


def save_collector(values: Values) -> Saved:
    _require_variable(values, "secret")
    stored = Collector.objects.filter(name=values.get("name")).first()
    before = _collector_settings(stored) if stored else None
    collector = configure_collector(values)
    return Saved(collector, before, _collector_settings(collector))


def _collector_settings(collector: Collector) -> Values:
    return {**model_to_dict(collector, [*CollectorForm.Meta.fields, "kind", "secret"]), **collector.options}


def save_subscription(values: Values) -> Saved:
    stored = Subscription.objects.filter(owner=None, name=values.get("name")).first()
    before = model_to_dict(stored, SubscriptionForm.Meta.fields) if stored else None
    sources = {name: _source_ids(values.get(name), name) for name in ("sources", "quoted_sources")}
    subscription = configure_subscription(values | sources)
    return Saved(subscription, before, model_to_dict(subscription, SubscriptionForm.Meta.fields))


def _source_ids(names: object, setting: str = "sources") -> list[int]:
    ids = []
    for name in map(str, names if isinstance(names, list) else filter(None, [names])):
        found = Source.objects.filter(name=name) | Source.objects.filter(origin=name.rstrip("/"))
        if len(found) != 1:
            raise ValidationError({setting: f"{len(found)} sources have the name or URL {name}."})
        ids.append(found[0].pk)
    return ids


def _require_variable(values: Values, name: str) -> None:
    if values.get(name) and not str(values[name]).startswith(vault.ENV_PREFIX):
        raise ValidationError({name: "Keep secrets out of the file: write env:NAME."})


# Later sections may name what earlier ones declare.
SECTIONS: dict[str, Callable[[Values], Saved]] = {
    "sources": save_source,
    "collectors": save_collector,
    "destinations": save_destination,
    "subscriptions": save_subscription,
}
