"""Servers that stand in for the trackers and wikis of which no real one can be run here."""

import pytest

from tests.ingest.standins.bugzilla import Bugzilla
from tests.ingest.standins.confluence import ConfluenceCloud, ConfluenceDataCenter
from tests.ingest.standins.github import Gitea, GitHub
from tests.ingest.standins.gitlab import GitLab
from tests.ingest.standins.jira import JiraCloud, JiraDataCenter
from tests.ingest.standins.phabricator import Phabricator

WITH_FILES = [Phabricator, JiraCloud, JiraDataCenter, Bugzilla]
TRACKERS = [*WITH_FILES, GitHub, Gitea, GitLab]
ALL = [*TRACKERS, ConfluenceCloud, ConfluenceDataCenter]


def only(kinds):
    """Narrows the `tracker` fixture."""
    return pytest.mark.parametrize("tracker", kinds, indirect=True)
