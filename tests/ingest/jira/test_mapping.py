import pytest
from hypothesis import given
from hypothesis import strategies as st

from incidents.documents import Status
from ingest.jira.mapping import to_document
from ingest.records import InvalidRecord
from tests.support.exports import jira_issue, json_values, texts

DONE = {"name": "Fertig", "statusCategory": {"key": "done"}}


def with_comments(*comments, total=None):
    numbered = [{"id": str(number), "body": "Seen."} | comment for number, comment in enumerate(comments, 1)]
    return to_document(jira_issue(comment={"comments": numbered, "total": total or len(comments)}))


def test_the_origin_keeps_its_context_path_and_comments_get_deep_links():
    document = with_comments({})
    assert (document.origin, document.native_id) == ("https://example.org/jira", "501")
    assert document.entries[0].url == "https://example.org/jira/browse/MQ-1?focusedCommentId=1#comment-1"


def test_bodies_may_be_wiki_markup_or_adf():
    adf = {"type": "doc", "content": [{"type": "text", "text": "*a*"}]}
    assert texts(with_comments({"body": "*a*"}, {"body": adf})) == ["a", "*a*"]


def test_restricted_comments_and_internal_notes_are_private():
    document = with_comments({"visibility": {"type": "role"}}, {"jsdPublic": False}, {"jsdPublic": True})
    assert [entry.private for entry in document.entries] == [True, True, False]


def test_an_app_account_is_a_bot():
    assert with_comments({"author": {"displayName": "Helper", "accountType": "app"}}).entries[0].is_bot


def test_an_issue_whose_comments_are_cut_short_is_partial():
    assert with_comments({}, total=2).partial
    assert not with_comments({}).partial


@pytest.mark.parametrize(
    ("resolution", "direction", "expected"),
    [
        ("Duplicate", "outwardIssue", (Status.DUPLICATE, "MQ-9")),
        ("Duplicate", "inwardIssue", (Status.DUPLICATE, "")),
        ("Fixed", "outwardIssue", (Status.FIXED, "")),
    ],
)
def test_a_duplicate_needs_the_resolution_and_an_outward_link(resolution, direction, expected):
    link = {"type": {"name": "Duplicate"}, direction: {"key": "MQ-9"}}
    document = to_document(jira_issue(status=DONE, resolution={"name": resolution}, issuelinks=[link]))
    assert (document.status, document.duplicate_of) == expected


def test_a_field_of_the_wrong_type_is_named():
    with pytest.raises(InvalidRecord, match=r"fields\.comment\.comments\[0\]\.body"):
        with_comments({"body": []})


FIELDS = ["description", "status", "comment", "labels", "created", "issuelinks", "reporter", "fixVersions"]


@given(st.dictionaries(st.sampled_from(FIELDS), json_values))
def test_any_field_values_give_a_document_or_a_refusal(fields):
    try:
        document = to_document(jira_issue(**fields))
    except InvalidRecord:
        return
    assert document.key == "MQ-1"


@pytest.mark.parametrize("spell", [str, float])
def test_numbers_may_be_text_or_have_a_point(spell):
    issue = jira_issue(comment={"comments": [], "total": spell(3)}) | {"id": spell(501)}
    document = to_document(issue)
    assert (document.native_id, document.partial) == ("501", True)


@pytest.mark.parametrize(
    ("name", "value", "kept"),
    [
        ("Root cause", "Pruning", "Pruning"),
        ("Root cause", {"value": "Human error", "id": "7"}, "Human error"),
        ("Steps", "Run *the* import twice.", "Run the import twice."),
        ("Impact", {"value": "High"}, None),
        ("Rank", "0|i0001b:", None),
        ("Time to resolution", "2:15", None),
        ("Due", "14/Mar/25 2:05 PM", None),
        ("Sprint", "com.atlassian.greenhopper.Sprint@1f[id=3,name=The third one of many]", None),
        ("Points", 3.0, None),
    ],
)
def test_a_custom_field_is_kept_if_it_holds_text(name, value, kept):
    issue = {
        "key": "OPS-1",
        "fields": {"summary": "Down", "customfield_1": value},
        "names": {"customfield_1": name},
    }

    assert [(entry.title, entry.text) for entry in to_document(issue).entries] == (
        [(name, kept)] if kept else []
    )
