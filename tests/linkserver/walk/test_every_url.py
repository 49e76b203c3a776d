"""Every URL, as each role and as nobody. What a request writes is rolled back, so the next finds the same rows."""

import re
from contextlib import nullcontext
from functools import cache
from http.cookies import SimpleCookie
from urllib.parse import quote, quote_plus, urljoin, urlsplit

import pytest
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext

from linkserver.accounts.services import create_token
from tests.linkserver.walk.markup import Page
from tests.linkserver.walk.routes import HINT, LADDER, MANAGER, NO_ROLE, NOBODY, REVIEWER, VIEWER, reaches, routes
from tests.linkserver.walk.rows import LIST_WITH_ACTIONS, MARKUP, Rows

ROUTES = list(routes())
WITHOUT_ANSWER = {"api/", "admin/logout/"}  # to GET
WRITING = re.compile(r'(INSERT INTO|UPDATE|DELETE FROM) "(?!django_session)(?!.*"used_at" =)')


class Visitor:
    def __init__(self, user, **options):
        self.client = Client(raise_request_exception=False, **options)
        self.token = user and {"Authorization": f"Token {create_token(user, user)}"}
        if user:
            self.client.force_login(user)
        self.cookies = SimpleCookie(self.client.cookies)

    def send(self, method, address, body=None):
        """Its answer says whether it `wrote`."""
        self.client.cookies = SimpleCookie(self.cookies)
        is_rest = address.startswith("/api/")
        as_json = {"content_type": "application/json"} if is_rest and body and "file" not in body else {}
        with CaptureQueriesContext(connection) as queries, nullcontext() if method == "get" else transaction.atomic():
            answer = getattr(self.client, method)(address, body, headers=self.token if is_rest else None, **as_json)
            if method != "get":
                transaction.set_rollback(True)
        answer.wrote = any(WRITING.match(query["sql"]) for query in queries)
        connection.queries_log.clear()
        return answer


@pytest.fixture(scope="module")
def rows(colleague, api_for):
    user = colleague(MANAGER, MARKUP)
    made = Rows(user, api_for(user))
    yield made
    made.forget()


def is_refusal(answer, who):
    if who == NOBODY:
        return answer.status_code == 401 or answer.headers.get("Location", "").startswith("/admin/login/")
    return answer.status_code == 403


@cache
def is_closed(link, who):
    route = next((route for route in ROUTES if route.serves(urlsplit(link).path)), None)
    return route and not reaches(who, route.reader)


def complaint(route, who, method, answer):
    least, status = route.reader if method == "get" else route.writer, answer.status_code
    if status >= 500:
        return f"crashes: {answer.exc_info and answer.exc_info[1]!r}"
    if "default-src 'self'" not in answer.headers.get("Content-Security-Policy", ""):
        return "has no content security policy"
    if method == "post" and re.fullmatch(LIST_WITH_ACTIONS, route.pattern) and reaches(who, route.reader):
        return None if answer.wrote == reaches(who, least) else "acts for the wrong roles"  # Django refuses silently
    if reaches(who, least):
        if is_refusal(answer, who) or (method == "get" and status >= 400 and route.pattern not in WITHOUT_ANSWER):
            return f"answers {status}, but should let them in"
        return "writes" if answer.wrote and method == "get" and who == VIEWER else None
    if answer.wrote:
        return "writes"
    if is_refusal(answer, who) or status == 405 or (who, route.pattern, status) == (NO_ROLE, "admin/<app_label>/", 404):
        return None
    if least is None and method != "get" and route.is_page and reaches(who, route.reader):
        return None  # a page without a form answers any method as it does GET
    return f"answers {status}, but should refuse them"


@pytest.mark.parametrize("who", LADDER)
def test_each_role_reaches_what_it_may_and_no_more(rows, colleague, who):
    if who in (NOBODY, NO_ROLE):
        visitor = Visitor(User.objects.create_user("without a role", is_staff=True) if who == NO_ROLE else None)
    else:
        visitor = Visitor(colleague(who))
    found = []
    for route in ROUTES:
        for method in ("get", "post") if route.is_page and who != NOBODY else ("get", "post", "put", "patch", "delete"):
            body = None if method == "get" else rows.body(route) if method == "post" else {"name": "changed"}
            answer = visitor.send(method, rows.address(route, method), body)
            if wrong := complaint(route, who, method, answer):
                found.append(f"{method.upper()} {route.pattern} {wrong}")
            for page in pages_in(answer) if method == "get" and answer.status_code == 200 else ():
                if page.posts_to_itself and route.writer is None:
                    found.append(f"{route.pattern} has a form, and no rule says who may send it")
                if who in (VIEWER, REVIEWER):
                    found += [f"{route.pattern} leads them to {link}" for link in page.links if is_closed(link, who)]
    assert not found, "\n".join([*found, HINT])


def test_a_session_writes_nothing_without_its_csrf_token(rows):
    visitor = Visitor(rows.user, enforce_csrf_checks=True)
    visitor.token = None
    for route in ROUTES:
        if route.is_page or route.writer != NOBODY:
            status = visitor.send("post", rows.address(route), rows.body(route)).status_code
            assert status == (403 if route.is_page else 401), route.pattern


def pages_in(answer):
    """The review page fetches its HTML inside JSON."""
    kind = answer.headers.get("Content-Type", "")
    if kind == "application/json" and answer.request["PATH_INFO"].startswith("/admin/"):
        return [Page(part) for part in answer.json().values() if isinstance(part, str)]
    return [Page(answer.text)] if not answer.streaming and kind.startswith(("text/html", "image/svg")) else []


def test_users_text_stays_text_on_every_page(rows):
    """Also with a search, and behind each kind of link that has a query, such as a chart's."""
    visitor, shown, seen = Visitor(rows.user), set(), set()
    waiting = [rows.address(route) for route in ROUTES if route.reader and not route.pattern.startswith("api/")]
    waiting += [f"{address}?q={quote(MARKUP)}" for address in waiting if address.endswith("/")]
    waiting.append(f"/admin/jobs/job/{rows.logged}/change/")
    for address in waiting:
        answer = visitor.send("get", address)
        assert answer.status_code < 500, address
        for page in pages_in(answer):
            assert page.faults == [], address
            if page.text.count(MARKUP) > 1:  # the user's name is in the frame
                shown.add(address)
            for link in (urljoin(address, link) for link in page.links if "?" in link):
                if link.startswith("/admin/") and (kind := re.sub(r"\d+|=[^&]*", "", link)) not in seen:
                    seen.add(kind)
                    waiting.append(link)
    keys = rows.keys
    assert shown >= {
        f"/admin/datasets/dataset/{keys['dataset']}/change/",
        f"/admin/review/{keys['linkage']}/{keys['record']}/",
        f"/admin/review/{keys['linkage']}/alignment/{keys['link']}/",
        f"/admin/jobs/job/{keys['job']}/change/",
        f"/admin/upload/{keys['upload']}/",
        f"/admin/record/{keys['record']}/",
        f"/admin/linkage/{keys['linkage']}/bulk/sample/",
        f"/admin/linkage/{rows.duplicates}/contradictions/",
        f"/admin/update/{keys['reimport']}/",
        f"/reconcile/{keys['secret']}/preview?id={quote_plus(rows.ids[0])}",
    }
    assert any("chart" in kind for kind in seen)


@pytest.mark.parametrize(
    "html", ["<p>{}</p>", "<a title='{}'>", '<a x-text="planted">', '<a href="javascript:planted">']
)
def test_the_walk_would_notice_markup(html):
    assert Page(html.format(MARKUP)).faults
