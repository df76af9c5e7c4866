"""Credentials as Jira and Confluence take them."""

from contextlib import suppress
from uuid import UUID

from ingest.remote.errors import Unusable
from ingest.remote.http import Http
from ingest.remote.protocol import Site
from ingest.remote.replies import as_record
from seenbefore.base.http import basic_credentials

# Atlassian's own host, the only one at which its scoped tokens work.
GATEWAY = "https://api.atlassian.com"


def authorization(http: Http, site: Site) -> dict[str, str]:
    if not site.token:
        return {}
    pair = basic_credentials(site.username, site.token)
    http.hide(pair)
    return {"Authorization": f"Basic {pair}" if site.username else f"Bearer {site.token}"}


def gateway_for(http: Http, site_url: str, product: str) -> str:
    """The base URL for a scoped token. Empty if the site is not in Atlassian's cloud."""
    with suppress(Unusable, ValueError):
        tenant = as_record(http.request(f"{site_url}/_edge/tenant_info").json())
        return f"{GATEWAY}/ex/{product}/{UUID(tenant.word('cloudId'))}"
    return ""
