from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from seenbefore.accounts import people
from seenbefore.accounts.forms import NewUserForm, problems_of
from seenbefore.accounts.links import login_link
from seenbefore.accounts.models import Role, User
from seenbefore.base import commands


class Command(commands.Command):
    help = "Print a link that logs a user in once. With --role, add the user or restore their access."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--role", choices=Role.values, help="give them this role, and reactivate them")
        parser.add_argument("--email", default="", help="the address of a new user")

    def handle(self, *, name: str, role: str | None, email: str, **_: Any) -> None:
        alike = User.objects.filter(username__iexact=name)
        user = alike.filter(username=name).first() or alike.first() or _add(name, role, email)
        if user.is_external:
            raise CommandError(f"{user} logs in by single sign-on. Choose another name for a local account.")
        if role:
            try:
                people.set_role(user, Role(role))
            except people.Refused as refusal:
                raise CommandError(refusal) from None
            people.set_active(user, True)
        if not user.is_active:
            raise CommandError(f"{user} was deactivated. Add --role to reactivate them.")
        self.stdout.write(f"This link logs {user} in once, as {user.role}:")
        self.stdout.write(login_link(user, for_terminal=True))


def _add(name: str, role: str | None, email: str) -> User:
    if not role:
        admins = ", ".join(User.objects.filter(role=Role.ADMIN).values_list("username", flat=True)[:10])
        raise CommandError(f"There is no user {name}. Add --role to create one. Admins: {admins or 'none'}.")
    form = NewUserForm({"username": name, "role": role, "email": email})
    if not form.is_valid():
        raise CommandError(problems_of(form))
    return form.save()
