"""Chromium, watched: a console error or a request to another host fails the test."""

import os
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.conf import settings
from playwright.sync_api import expect, sync_playwright

from tests.linkserver.serving import PATIENCE

LAPTOP = {"width": 1366, "height": 768}


@pytest.fixture(scope="module")
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Put Chromium on PATH to run the browser tests.")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def new_page(chromium):
    """Opens a browser of its own on a server. A test adds to `page.hosts` where its records' pictures are, and takes
    out of `page.problems` the errors that it means to cause."""
    opened = []

    def open_page(server, locale="en-GB"):
        page = chromium.new_page(base_url=server.url, locale=locale, viewport=LAPTOP)
        page.set_default_timeout(PATIENCE * 1000)
        page.problems, page.requested, page.hosts = [], [], [f"{server.url}/", "data:", "blob:"]
        page.on("console", lambda message: message.type == "error" and page.problems.append(message.text))
        page.on("pageerror", lambda error: page.problems.append(error))
        page.on("request", lambda request: page.requested.append(request.url))
        opened.append(page)
        return page

    yield open_page
    for page in opened:
        page.context.close()
    for page in opened:
        assert page.problems == []
        assert [url for url in page.requested if not url.startswith(tuple(page.hosts))] == []


@pytest.fixture
def page_for(new_page, server):
    """Opens a browser in which a user is signed in to the shared server."""
    from django.test import Client

    def signed_in(user, **options):
        page, client = new_page(server, **options), Client()
        client.force_login(user)
        name = settings.SESSION_COOKIE_NAME
        page.context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": server.url}])
        return page

    return signed_in


@pytest.fixture
def page(page_for, admin):
    return page_for(admin)


@pytest.fixture
def accessible():
    """Asserts that axe-core finds nothing serious on the page as it is now."""

    def check(page):
        found = Axe().run(page).response["violations"]
        serious = [one for one in found if one["impact"] in ("serious", "critical")]
        assert [(one["id"], node["html"][:200]) for one in serious for node in one["nodes"]] == []

    return check
