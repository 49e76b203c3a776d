import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from django.db import connection
from django.db.models import F
from django.test import Client, RequestFactory, override_settings

from linkserver.accounts import services, throttling
from linkserver.accounts.models import SignInAttempt
from tests.linkserver.serving import ROOT, Server

RIGHT, LOGIN = "plum garden at Kameido", "/admin/login/"
SIGNED_IN, WRONG, THROTTLED = 302, 200, 429


@pytest.fixture
def user(colleague, admin):
    """Their password is quick to check, in this process."""
    with override_settings(PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"]):
        user = colleague("manager")
        services.set_password(admin, user, RIGHT)
        yield user
    SignInAttempt.objects.all().delete()


def attempt(name, password="wrong", address="192.0.2.1", browser=None):
    sent = {"username": str(name), "password": password}
    return (browser or Client()).post(LOGIN, sent, REMOTE_ADDR=address).status_code


def attempt_over_http(url, name, password, **headers):
    """The cookie is passed by hand, since a Secure one is not sent over the proxy's plain side."""
    form = requests.get(url + LOGIN, headers=headers, allow_redirects=False)
    sent = {"username": name, "password": password, "csrfmiddlewaretoken": form.cookies["linkserver_csrf"]}
    return requests.post(url + LOGIN, sent, cookies=form.cookies.get_dict(), headers=headers, allow_redirects=False)


def test_ten_wrong_passwords_stop_that_address_for_a_while(user):
    assert [attempt(user) for _ in range(12)] == [WRONG] * 10 + [THROTTLED] * 2
    assert attempt(user, RIGHT) == THROTTLED
    assert attempt(user, RIGHT, "192.0.2.2") == SIGNED_IN
    assert SignInAttempt.objects.filter(key__startswith="from").count() == 10
    SignInAttempt.objects.update(at=F("at") - throttling.WINDOW)
    assert [attempt(user, RIGHT) for _ in range(11)] == [SIGNED_IN] * 11
    assert not SignInAttempt.objects.exists()


def test_the_count_is_shared_with_other_processes_and_says_nothing_of_who_exists(server, user):
    for name in user.username, "nobody":
        assert {attempt(name, address="127.0.0.1") for _ in range(10)} == {WRONG}
        refused = attempt_over_http(server.url, name, RIGHT)
        assert (refused.status_code, "Try again in 15 minutes" in refused.text) == (THROTTLED, True)


def test_attempts_at_once_do_not_pass_the_limit(user):
    def in_a_thread(_):
        try:
            return attempt(user)
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        assert 0 < list(pool.map(in_a_thread, range(24))).count(WRONG) <= 10


def test_one_address_cannot_try_every_name(user, monkeypatch):
    monkeypatch.setattr(throttling, "PER_ADDRESS", 3)
    assert [attempt(name) for name in "abcd"] == [WRONG] * 3 + [THROTTLED]


def test_strangers_cannot_lock_a_user_out_of_their_own_browser(user, admin, monkeypatch):
    monkeypatch.setattr(throttling, "PER_NAME", 3)
    own = Client()
    assert attempt(user, RIGHT, browser=own) == SIGNED_IN
    own.post("/admin/logout/")
    assert [attempt(user, address=f"192.0.2.{at}") for at in range(4)] == [WRONG] * 3 + [THROTTLED]
    assert attempt(user, RIGHT, "192.0.2.99") == THROTTLED
    assert attempt(user, RIGHT, browser=own) == SIGNED_IN
    assert [attempt(user, browser=own) for _ in range(11)] == [WRONG] * 10 + [THROTTLED]
    services.set_password(admin, user, RIGHT)
    assert attempt(user, RIGHT, "192.0.2.99") == SIGNED_IN


@pytest.mark.parametrize(
    ("behind_proxy", "forwarded", "address"),
    [
        (False, "192.0.2.7", "127.0.0.1"),
        (True, "198.51.100.1, 192.0.2.7", "192.0.2.7"),
        (True, "192.0.2.7:50123", "192.0.2.7"),
        (True, "::ffff:192.0.2.7", "192.0.2.7"),
        (True, "[2001:db8::1:2]:443", "2001:db8::/64"),
    ],
)
def test_only_the_proxy_is_believed_about_the_address(behind_proxy, forwarded, address):
    with override_settings(BEHIND_PROXY=behind_proxy):
        assert throttling.client_address(RequestFactory().get("/", HTTP_X_FORWARDED_FOR=forwarded)) == address


def test_a_lost_password_is_reset_while_the_server_runs(server, user):
    assert [attempt(user, address="127.0.0.1") for _ in range(11)][-1] == THROTTLED
    password = server.command("reset-password", user).stdout.strip()
    assert attempt_over_http(server.url, user.username, password).status_code == SIGNED_IN


def test_behind_a_tls_proxy(new_home):
    public = "https://links.example.org"
    proxied = {"Host": "links.example.org", "X-Forwarded-Proto": "https", "Origin": public}
    with Server(new_home, LINKSERVER_HTTPS_URL=public) as server:
        assert requests.get(server.url + LOGIN, allow_redirects=False).headers["Location"] == public + LOGIN
        answer = attempt_over_http(server.url, "admin", server.password, **proxied)
        assert answer.status_code == SIGNED_IN
        assert "max-age=31536000" in answer.headers["Strict-Transport-Security"]
        assert len(answer.cookies) == 3 and all(cookie.secure for cookie in answer.cookies)
        elsewhere = proxied | {"Origin": "https://other.example.org"}
        assert attempt_over_http(server.url, "admin", server.password, **elsewhere).status_code == 403
        check = [sys.executable, ROOT / "manage.py", "check", "--deploy"]
        del server.environment["DJANGO_ALLOW_ASYNC_UNSAFE"]  # the tests' own
        checked = subprocess.run(check, env=server.environment, capture_output=True, text=True)
        assert "no issues (0 silenced)" in checked.stdout, checked.stderr
    assert re.fullmatch(r"\w{20}\n", server.command("reset-password").stdout)  # with the server stopped, too


def test_a_public_address_without_tls_is_refused(new_home):
    refused = Server(new_home, LINKSERVER_HTTPS_URL="links.example.org").command("serve", "--port", 0)
    assert "must be like https://" in refused.stderr


def test_the_secret_key_is_its_owners_alone(server):
    assert (server.home / "secret_key").stat().st_mode & 0o777 == 0o600
