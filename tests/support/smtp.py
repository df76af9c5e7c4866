"""A real SMTP server on loopback, which can be told to refuse or to hang up."""

import contextlib
import email
import email.policy

from aiosmtpd.controller import Controller

from tests.support.services import PATIENCE, free_port

HANG_UP = "hang up"


class Mailbox:
    """`faults[stage, address]` is a reply, or HANG_UP. The stages are RCPT, DATA and QUIT."""

    def __init__(self):
        self.port = free_port()
        self.faults = {}
        self.raw = []
        self.delivered_to = []
        self.offered = []  # with those that were then refused
        self._address = None

    @property
    def mails(self):
        return [parse(raw) for raw in self.raw]

    @property
    def recipients(self):
        return sorted(mail["To"] for mail in self.mails)

    def _fault(self, stage, server):
        fault = self.faults.get((stage, self._address))
        if fault == HANG_UP:
            server.transport.abort()
        return fault

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        self._address = address
        if fault := self._fault("RCPT", server):
            return fault
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.offered.append(parse(envelope.content))
        if fault := self._fault("DATA", server):
            return fault
        self.raw.append(envelope.content)
        self.delivered_to += envelope.rcpt_tos
        return "250 OK"

    async def handle_QUIT(self, server, session, envelope):  # noqa: N802
        return self._fault("QUIT", server) or "221 Bye"


def parse(raw):
    return email.message_from_bytes(raw, policy=email.policy.default)


def body(mail, subtype):
    return mail.get_body([subtype]).get_content()


@contextlib.contextmanager
def smtp_server(settings=None):
    """Given pytest-django's `settings`, the application sends its mail to it."""
    mailbox = Mailbox()
    if settings:
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", mailbox.port
        settings.SMTP_URL = f"smtp://127.0.0.1:{mailbox.port}"
    server = Controller(mailbox, hostname="127.0.0.1", port=mailbox.port, ready_timeout=PATIENCE)
    server.start()
    try:
        yield mailbox
    finally:
        server.stop()
