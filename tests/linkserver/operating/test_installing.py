"""A real installation outside the checkout: pip builds the wheel from git, into a new environment of another Python."""

import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from zipfile import ZipFile

import pytest
import requests

from linkserver.embedded.process import as_account
from tests.linkserver.operating.outside import ORDINARY, from_conda_forge, open_folder
from tests.linkserver.operating.releasing import SAMPLE
from tests.linkserver.serving import PATIENCE, ROOT, Client

pytestmark = pytest.mark.slow
# The settings for the network stay.
CLEAN = {
    name: value
    for name, value in os.environ.items()
    if not name.startswith(("PYTHON", "LINKSERVER", "DJANGO", "XDG", "NUMBA", "RATTLER", "VIRTUAL_ENV", "GIT_"))
}


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **{"env": CLEAN, "cwd": "/"} | options)
    assert done.returncode == 0, done.stderr
    return done


@pytest.fixture(scope="module")
def folder():
    """It holds a repository of the checkout's files as they are now, and their wheel."""
    with open_folder() as folder:
        source = folder / "source"
        for package in "linkage_core", "linkserver":
            shutil.copytree(ROOT / package, source / package, ignore=shutil.ignore_patterns("__pycache__"))
        for name in "pyproject.toml", "README.md":
            shutil.copy(ROOT / name, source)
        for step in ["init"], ["add", "."], ["-c", "user.name=test", "-c", "user.email=", "commit", "--message=Test"]:
            run("git", *step, cwd=source)
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, f"git+{source.as_uri()}")
        yield folder


def test_the_wheel_holds_every_file_of_the_packages(folder):
    files = run("git", "ls-files", "-z", "linkage_core", "linkserver", cwd=folder / "source").stdout.split("\0")[:-1]
    with ZipFile(next(folder.glob("*.whl"))) as wheel:
        assert set(files) - set(wheel.namelist()) == {"linkserver/locale/ja/LC_MESSAGES/django.po"}


@contextmanager
def serving(program, **options):
    with subprocess.Popen([program, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True, **options) as server:
        try:
            said = ""
            while not (ready := re.search(r"ready at (\S+)/", said)):
                line = server.stdout.readline()
                assert line, said
                said += line
            yield ready[1], said
        finally:
            server.send_signal(signal.SIGINT)
            server.communicate(timeout=PATIENCE)


def use(program, work, **options):
    """Serve and link the sample. Returns what the two commands said."""
    files = [shutil.copy(SAMPLE / name, work) for name in ("ja.csv", "en.csv")]
    with serving(program, **options) as (url, said):
        page = requests.get(f"{url}/admin/login/", headers={"Accept-Language": "ja"}).text
        assert "パスワード" in page
        assets = re.findall(r'(?:href|src)="(/static/[^"]+)"', page)
        assert "/static/web/pages.css" in assets and all(requests.get(url + asset).ok for asset in assets)
        api = Client(url, run(program, "token", "admin", **options).stdout.strip())
        api.headers["Accept-Language"] = "ja"
        assert not api.wait(api.upload(b"\0\1\2\3")["job"])["error"].isascii()  # from our own catalogue
        linkage = api.link(*(api.upload((SAMPLE / name).read_bytes())["id"] for name in ("ja.csv", "en.csv")))
        assert api.links(linkage)["J-001", "E-102"]["match"]
    linking = run(program, "link", *files, "--out", work / "links.csv", **options)
    assert "J-001,E-102,1," in (work / "links.csv").read_text()
    return said, linking.stderr


def test_it_serves_and_links_for_an_ordinary_user_and_for_root(folder):
    python = from_conda_forge(folder / "python", "python={}.{}".format(*sys.version_info)) / "python"
    run(python, "-m", "venv", folder / "venv")
    pip = [folder / "venv/bin/pip", "install", "--no-compile", "--constraint", ROOT / "constraints.txt"]
    run(*pip, *folder.glob("*.whl"))
    [core] = folder.glob("venv/lib/python3.??/site-packages/linkage_core")
    run(python, "-m", "compileall", "-qq", "-j0", "-x", "/tests?/", core.parent)  # pip's own takes twice as long
    run("chmod", "-R", "a-w", core)
    program, work = folder / "venv/bin/linkserver", folder / "ordinary"
    work.mkdir()
    if ORDINARY:
        shutil.chown(work, ORDINARY.pw_uid)

    homeless = CLEAN | {"HOME": "/nonexistent", "LINKSERVER_HOME": str(work / "home")}
    served, linked = use(program, work, **{"env": homeless, "cwd": "/"} | as_account(ORDINARY))
    assert "Compiling the Japanese dictionaries" in served and "Compiling the Japanese" not in linked
    assert list(work.glob("home/compiled/numba/*/*.nbi")) and not list(core.rglob("*.nbi"))

    if os.geteuid() == 0:
        work, compiled = folder / "root", work / "home/compiled"  # compiling again would double the test's time
        work.mkdir()
        caches = {"LINKSERVER_CACHE": str(compiled / "linkserver"), "NUMBA_CACHE_DIR": str(compiled / "numba")}
        served, _ = use(program, work, env=CLEAN | caches | {"LINKSERVER_HOME": str(work / "home")}, cwd="/")
        assert "Compiling" not in served
