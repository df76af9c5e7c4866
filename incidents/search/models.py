from datetime import timedelta

from django.db import models
from django.utils import timezone
from django.utils.crypto import salted_hmac

from incidents.analysis.query import Query

PASTE_LIFETIME = timedelta(days=90)
MAX_PASTES = 10_000


class Paste(models.Model):
    """A search too long for a URL, with its secrets masked, so that it too has a link."""

    key = models.CharField(max_length=20, primary_key=True)
    text = models.TextField()
    pasted = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.key

    @classmethod
    def keep(cls, query: Query) -> "Paste":
        """The same text gets the same link, and lives longer."""
        paste = cls(salted_hmac("paste", query.text, algorithm="sha256").hexdigest()[:20], query.text)
        Paste.objects.bulk_create(
            [paste], update_conflicts=True, unique_fields=["key"], update_fields=["pasted"]
        )
        return paste

    @classmethod
    def prune(cls) -> None:
        cls.objects.filter(pasted__lt=timezone.now() - PASTE_LIFETIME).delete()
        cls.objects.filter(pk__in=cls.objects.order_by("-pasted")[MAX_PASTES:]).delete()
