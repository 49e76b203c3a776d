"""How often a password may be tried. The counts are in PostgreSQL, so every web process sees the same.

A browser in which the user has signed in before is counted by itself, so no stranger's guesses keep them out of it.
"""

import hashlib
import ipaddress
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from linkserver.accounts.models import SignInAttempt

WINDOW = timedelta(minutes=15)
PER_BROWSER = PER_NAME_AND_ADDRESS = 10
PER_ADDRESS = 50
PER_NAME = 100
BROWSER_KNOWN_FOR = timedelta(days=365)


class TooManyAttempts(Exception):
    pass


@contextmanager
def attempt(request: HttpRequest, name: str) -> Iterator[None]:
    """It has failed if the block raises. It is counted first, so that attempts made at once cannot pass the limit."""
    limits = _limits(request, name)
    SignInAttempt.objects.filter(at__lt=timezone.now() - WINDOW).delete()
    made = SignInAttempt.objects.bulk_create(SignInAttempt(key=key) for key in limits)
    this = SignInAttempt.objects.filter(pk__in=[row.pk for row in made])
    counts = SignInAttempt.objects.filter(key__in=limits).values_list("key").annotate(Count("pk"))
    if any(count > limits[key] for key, count in counts):
        this.delete()  # or trying on would prolong the wait
        raise TooManyAttempts
    yield
    this.delete()


def remember_browser(request: HttpRequest, response: HttpResponse, name: str) -> None:
    response.set_signed_cookie(
        _cookie(name),
        secrets.token_hex(),
        salt=name,
        max_age=BROWSER_KNOWN_FOR,
        path=request.path,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def forget(name: str) -> None:
    SignInAttempt.objects.filter(key__startswith=_digest(name)).delete()


def client_address(request: HttpRequest) -> str:
    """A proxy appends the address that it saw, and the client may have made up what stands before that."""
    written = request.META.get("REMOTE_ADDR", "")
    if settings.BEHIND_PROXY:
        written = request.headers.get("X-Forwarded-For", written).rpartition(",")[2].strip()
    try:
        address = ipaddress.IPv6Address(written.removeprefix("[").partition("]")[0])
    except ValueError:
        return written.partition(":")[0]  # some proxies add the port
    # One subscriber has a whole network of IPv6 addresses.
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))


def _limits(request: HttpRequest, name: str) -> dict[str, int]:
    """By digest, since people type their password where the name belongs."""
    if browser := request.get_signed_cookie(_cookie(name), None, salt=name, max_age=BROWSER_KNOWN_FOR):
        return {_digest(name) + _digest(browser): PER_BROWSER}
    address = _digest(client_address(request))
    return {_digest(name) + address: PER_NAME_AND_ADDRESS, f"from {address}": PER_ADDRESS, _digest(name): PER_NAME}


def _cookie(name: str) -> str:
    return f"linkserver_browser_{_digest(name)[:8]}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]
