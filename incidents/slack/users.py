"""Which account a Slack user acts as."""

from functools import cached_property
from typing import Any

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from seenbefore.accounts.models import User


class NoAccount(Exception):
    """Its message is for the Slack user."""


class SlackUsers:
    def __init__(self, client: WebClient) -> None:
        self.client = client

    def account(self, user_id: str) -> User:
        """Looked up each time, so that a change of role or address holds at once."""
        address = self._verified_address(user_id)
        accounts = User.objects.filter(email__iexact=address, is_active=True)[:2]
        if not accounts:
            raise NoAccount(f"No Seenbefore account has your address, {address}. Log in and add it to yours.")
        if len(accounts) > 1:
            raise NoAccount(f"Several Seenbefore accounts have your address, {address}. Ask an admin.")
        return accounts[0]

    def _verified_address(self, user_id: str) -> str:
        try:
            user: dict[str, Any] = self.client.users_info(user=user_id)["user"]
        except SlackApiError as error:
            raise NoAccount(f"Slack does not say who you are: {error.response['error']}.") from None
        # In a shared channel, another organisation's admins decide which addresses its people have.
        if not self._is_ours(user):
            raise NoAccount("Only members of the workspace that installed Seenbefore can use it here.")
        address: str = user.get("profile", {}).get("email", "")
        if not address:
            raise NoAccount("Slack does not tell your address. The app needs the scope users:read.email.")
        if not user.get("is_email_confirmed"):
            raise NoAccount("Slack has not confirmed your e-mail address.")
        return address

    def _is_ours(self, user: dict[str, Any]) -> bool:
        team_id, enterprise_id = self._home
        in_our_enterprise = (
            enterprise_id and user.get("enterprise_user", {}).get("enterprise_id") == enterprise_id
        )
        return bool(user.get("team_id") == team_id or in_our_enterprise)

    @cached_property
    def _home(self) -> tuple[str, str]:
        bot = self.client.auth_test()
        return bot["team_id"], bot.get("enterprise_id", "")
