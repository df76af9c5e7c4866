import pytest
from django.core.exceptions import ValidationError

from incidents.digests.audience import AudienceField, audience_of, unquoted_notice
from incidents.models import Source
from incidents.notifications.forms import configure_destination


@pytest.fixture
def source(team):
    """Added after a destination and a team list."""
    configure_destination({"name": "oncall", "kind": "email", "recipient": "oncall@example.org"})
    return Source.objects.create(origin="https://other.example.org", name="Other")


def test_a_new_source_is_quoted_by_nobody_and_the_notice_names_them(source):
    assert AudienceField(source).initial == []
    assert unquoted_notice(source).startswith("oncall, The digest Team may not quote Other")


def test_exactly_those_that_are_chosen_may_quote_it(source):
    field = AudienceField(source)

    field.save(source, field.clean(["all"]))
    assert (audience_of(source), unquoted_notice(source)) == (["oncall", "digest:Team"], "")
    field.save(source, field.clean("digest:Team"))
    assert audience_of(source) == ["digest:Team"]


def test_an_unknown_name_is_refused(source):
    with pytest.raises(ValidationError, match="pager"):
        AudienceField(source).clean(["pager"])
