"""A form that is sent twice, by a double click or a reload, is saved once.

Every rendering of a page has a CSRF token of its own, so the same token with the same values is a repeat.
A form counts as saved if its view redirects, or names its page in the header Content-Location.
"""

import json
import time
from hashlib import sha256

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.deprecation import MiddlewareMixin

from seenbefore.operations.models import Submission

WAIT_SECONDS = 10
POLL_SECONDS = 0.1


class SaveOnceMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, *_: object) -> HttpResponse | None:
        if not _is_plain_form(request):
            return None
        key = _key(request)
        deadline = time.monotonic() + WAIT_SECONDS
        while True:
            submission, is_first = Submission.objects.get_or_create(key=key)
            if is_first:
                request.META["submission"] = key
                return None
            if submission.location or time.monotonic() > deadline:
                messages.info(request, "That form was sent twice, and counts once.")
                return redirect(submission.location or "/")
            time.sleep(POLL_SECONDS)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if key := request.META.get("submission"):
            submission = Submission.objects.filter(key=key)
            if location := response.get("Location") or response.get("Content-Location"):
                submission.update(location=location)
            else:
                submission.delete()
        return response


def _is_plain_form(request: HttpRequest) -> bool:
    """htmx leaves the page in place, where doing, undoing and doing again is no mistake."""
    return (
        request.method == "POST"
        and not request.path_info.startswith("/api/")
        and "HX-Request" not in request.headers
        and request.user.is_authenticated
        and "csrfmiddlewaretoken" in request.POST
    )


def _key(request: HttpRequest) -> str:
    files = [(file.name, file.size) for name in request.FILES for file in request.FILES.getlist(name)]
    return sha256(json.dumps([request.get_full_path(), [*request.POST.lists()], files]).encode()).hexdigest()
