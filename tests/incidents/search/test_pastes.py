from datetime import timedelta

import time_machine
from django.utils import timezone

from incidents.analysis.query import Query
from incidents.search import models
from incidents.search.models import Paste
from incidents.search.tasks import prune_pastes


def test_a_paste_expires_unless_it_is_pasted_again(db):
    with time_machine.travel(timezone.now() - timedelta(days=91)):
        Paste.keep(Query("forgotten"))
        first = Paste.keep(Query("repeated"))
    Paste.keep(Query("repeated"))

    prune_pastes()

    assert Paste.objects.get().key == first.key


def test_only_the_latest_pastes_are_kept(db, monkeypatch):
    monkeypatch.setattr(models, "MAX_PASTES", 2)
    for text in "abc":
        Paste.keep(Query(text))

    prune_pastes()

    assert {paste.text for paste in Paste.objects.all()} == {"b", "c"}
