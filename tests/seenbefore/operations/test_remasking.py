from incidents.alerts.models import Alert
from incidents.lessons.models import Lesson
from incidents.models import Entry, Incident
from incidents.search.models import Paste
from incidents.tasks import reanalyse_outdated
from seenbefore.operations import remasking
from seenbefore.operations.archive.layout import exported_models
from seenbefore.operations.models import MaskedTable

SECRET = "x7Kq2mPz9vLw4Rt8"
LEAK = f"ran redis-cli -a {SECRET} ping"


def test_text_that_an_earlier_release_stored_is_masked_again(lived_in, monkeypatch):
    monkeypatch.setattr(remasking, "STEP_SIZE", 1)
    MaskedTable.objects.all().delete()
    Entry.objects.update(text=LEAK)
    Incident.objects.update(analyser_version=1)
    Alert.objects.update(pasted=LEAK, annotations={"summary": LEAK, "tls.key": SECRET})
    Lesson.objects.update(pasted=LEAK, draft={"fix": LEAK, "tags": [LEAK]})
    Paste.objects.update(text=LEAK)

    reanalyse_outdated()
    while remasking.mask_some():
        pass

    assert Alert.objects.get().pasted == "ran redis-cli -a [redacted] ping"
    assert SECRET not in str([list(model._base_manager.values()) for model in exported_models()])


def test_only_tables_that_held_something_at_the_upgrade_are_gone_through(lived_in):
    MaskedTable.objects.all().delete()
    Paste.objects.all().delete()

    remasking.pass_over_empty_tables()

    assert list(MaskedTable.objects.values_list("table", "done")) == [("search.Paste", True)]
