"""The kinds of source that can be kept in step."""

from ingest.bugzilla.client import BUGZILLA
from ingest.confluence.client import CONFLUENCE
from ingest.github.client import GITEA, GITHUB
from ingest.gitlab.client import GITLAB
from ingest.jira.client import JIRA
from ingest.phabricator.client import PHABRICATOR

TRACKERS = {kind.name: kind for kind in (JIRA, PHABRICATOR, BUGZILLA, GITHUB, GITEA, GITLAB, CONFLUENCE)}
# These two are read as files, and not through an API.
GIT, FOLDER = "git", "folder"
LABELS = {name: kind.label for name, kind in TRACKERS.items()} | {GIT: "Git repository", FOLDER: "Folder"}
