"""Leaving a digest by a signed link, without a login."""

from django.core import signing
from django.urls import reverse

from incidents.digests.models import Subscription
from seenbefore.base.links import absolute_url

_SALT = "digests.unsubscribe"


def unsubscribe_url(subscription: Subscription, address: str) -> str:
    """It never expires, and can do nothing else."""
    token = signing.Signer(salt=_SALT).sign_object([subscription.pk, address])
    return absolute_url(reverse("unsubscribe", args=[token]))


def read_token(token: str) -> tuple[Subscription | None, str]:
    """The subscription, unless it was deleted, and the address. Raises BadSignature."""
    pk, address = signing.Signer(salt=_SALT).unsign_object(token)
    return Subscription.objects.filter(pk=pk).first(), address


def unsubscribe(subscription: Subscription, address: str) -> None:
    """A person's own digest is turned off, even by a mail to the address that they had before."""
    if subscription.owner is None:
        subscription.opt_outs.get_or_create(address=address)
    else:
        Subscription.objects.filter(pk=subscription.pk).update(enabled=False)


def is_subscribed(subscription: Subscription, address: str) -> bool:
    """An address on a list that is off for now can still leave it."""
    if subscription.owner_id:
        return subscription.enabled
    return address in subscription.addresses and not subscription.opt_outs.filter(address=address).exists()
