import pytest

from ingest.bots import is_bot


@pytest.mark.parametrize(
    "account",
    [
        *("hudson", "Jenkins CI", "hadoopqa", "Project QA", "gerritbot", "DeployBot", "renovate[bot]"),
        *("Automation for Jira", "release-bot@example.org", "no-reply@example.org", "PHID-APPS-Herald"),
    ],
)
def test_machine_accounts_are_bots(account):
    assert is_bot(account, "Looks fine.")


@pytest.mark.parametrize(
    "name", ["Abbot", "Talbot", "cabot@example.org", "A. Hudson", "Jenkins-Abbot", "Tuqa", ""]
)
def test_people_with_similar_names_are_not(name):
    assert not is_bot(name, "+1, the build bot agrees.")


def test_a_generated_post_is_a_bots_whoever_owns_the_account():
    assert is_bot("user-1", "Change #12 merged by user-2:\n\nRaise the limit")
    assert is_bot("user-1", "Change abandoned by user-2 on branch: main\nReason: This is stale.")
    assert is_bot("user-1", "Reviewed:  https://review.example.org/1\nCommitted: https://git.example.org/1")
    assert not is_bot("user-1", "I saw that Change #12 merged by mistake")
