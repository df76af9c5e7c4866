"""Links that leave the application, in messages and on the terminal."""

from django.conf import settings


def absolute_url(path: str) -> str:
    return f"{settings.BASE_URL}{path}"
