"""Starting a server and talking to it, as a user does."""

import os
import random
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import requests
from django.core.files.uploadedfile import SimpleUploadedFile

ROOT = Path(__file__).parents[2]
PATIENCE = 180

LEFT = """id,title,artist,date
0033,Night Snow at Kanbara,Utagawa Hiroshige,1833
a2,The Plum Garden at Kameido,Utagawa Hiroshige,1857
a3,Ejiri in Suruga Province,Katsushika Hokusai,1831
a4,Moon at Magome <script>alert(1)</script>,Kawase Hasui,1930
a5,Untitled,,
"""
RIGHT = """id,title,artist,date
b1,Kanbara: Night Snow,Utagawa Hiroshige,1833
b2,"Plum Garden, Kameido",Utagawa Hiroshige,1857
b3,Ejiri in Suruga Province,Katsushika Hokusai,1831
b4,Moon at Magome,Kawase Hasui,1930
b5,Night Snow at Kameyama,Utagawa Hiroshige,1834
b6,Combing Her Hair,Hashiguchi Goyo,1920
"""


def duplicates():
    """Twenty titles, each again with a word less; and those pairs."""
    chance = random.Random(0)
    words = ["".join(chance.choices("abcdefghijklmnop", k=7)) for _ in range(60)]
    titles = [chance.sample(words, 5) for _ in range(20)]
    rows = "".join(f"a{at},{' '.join(title)}\nb{at},{' '.join(title[1:])}\n" for at, title in enumerate(titles))
    return f"id,title\n{rows}", "left_id,right_id\n" + "".join(f"a{at},b{at}\n" for at in range(20))


def file(name, content):
    return SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


class Server:
    def __init__(self, home, **environment):
        self.home, self.port = home, 0
        self.environment = os.environ | {
            "LINKSERVER_HOME": str(home),
            "LINKSERVER_SECRET_KEY": "",
            "PYTHONPATH": os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")])),
            **environment,
        }

    def command(self, *arguments):
        command = [sys.executable, "-m", "linkserver", *map(str, arguments)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=PATIENCE)

    def launch(self):
        command = [sys.executable, "-m", "linkserver", "serve", "--port", str(self.port)]
        self.process = subprocess.Popen(
            command, env=self.environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        self.output = ""

    def __enter__(self):
        self.launch()
        for line in self.process.stdout:
            self.output += line
            if ready := re.search(r"ready at (http://\S+)/", line):
                self.url = ready[1]
                return self
        raise AssertionError(self.output)

    def __exit__(self, *_):
        self.process.send_signal(signal.SIGINT)
        self.output += self.process.communicate(timeout=PATIENCE)[0]

    @property
    def password(self):
        found = re.search(r"Password: (\S+)", self.output)
        return found and found[1]

    def sign_in(self, page):
        """As `admin`, in a browser, after a first start."""
        page.goto(f"{self.url}/admin/login/")
        page.fill("[name=username]", "admin")
        page.fill("[name=password]", self.password)
        page.keyboard.press("Enter")
        page.wait_for_url("**/admin/")

    def descendants(self):
        """The parent and the command line of each process under this server, by process id."""
        listing = subprocess.check_output(["ps", "-Aww", "-o", "pid=,ppid=,args="], text=True)
        everyone = [line.split(None, 2) for line in listing.splitlines()]
        found, parents = {}, {self.process.pid}
        while parents:
            children = {int(pid): (int(parent), args) for pid, parent, args in everyone if int(parent) in parents}
            found |= children
            parents = set(children)
        return found


class Client:
    def __init__(self, url, token):
        self.url = f"{url}/api/v1/"
        self.headers = {"Authorization": f"Token {token}"}

    def get(self, path, **params):
        return requests.get(path if "://" in path else self.url + path, params, headers=self.headers)

    def post(self, path, **body):
        return requests.post(self.url + path, json=body, headers=self.headers)

    def patch(self, path, **body):
        return requests.patch(self.url + path, json=body, headers=self.headers)

    def delete(self, path):
        return requests.delete(self.url + path, headers=self.headers)

    def send(self, path, content, **fields):
        return requests.post(self.url + path, fields, files={"file": ("sent.jsonl", content)}, headers=self.headers)

    def rows(self, path, **params):
        """Every page's."""
        page = self.get(path, **params).json()
        yield from page["results"]
        while page["next"]:
            page = self.get(page["next"]).json()
            yield from page["results"]

    def upload(self, content, name="prints"):
        response = requests.post(
            self.url + "datasets/", {"name": name}, files={"file": ("prints.csv", content)}, headers=self.headers
        )
        assert response.status_code == 202, response.text
        return response.json()

    def wait(self, job):
        eventually(lambda: self.get(f"jobs/{job}/").json()["status"] not in ("queued", "running"))
        return self.get(f"jobs/{job}/").json()

    def link(self, left, right=None, **settings):
        started = self.post("linkages/", left=left, right=right, **settings)
        assert started.status_code == 202, started.text
        job = self.wait(started.json()["job"])
        assert job["status"] == "succeeded", job
        return started.json()["id"]

    def links(self, linkage, **params):
        """Every page's links, by their two ids."""
        rows = list(self.rows("links/", linkage=linkage, **params))
        found = {(row["left_id"], row["right_id"]): row for row in rows}
        assert len(found) == len(rows)
        return found

    def decide(self, linkage, left, right, verdict, **more):
        return self.post("decisions/", linkage=linkage, left_id=left, right_id=right, verdict=verdict, **more)
