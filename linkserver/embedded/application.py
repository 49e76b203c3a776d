"""The processes that run our own code. They stay with the user who started them, whose Python and caches they use."""

import http.client
import signal
import socket
import sys

from linkserver.embedded.process import Process
from linkserver.home import Home

PYTHON = [sys.executable, "-P", "-m"]  # -P: a stray module in the current folder must not shadow a real one


def web(home: Home, listener: socket.socket) -> Process:
    def is_ready() -> bool:
        host, port = listener.getsockname()[:2]
        probe = http.client.HTTPConnection({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host), port, timeout=5)
        try:
            probe.request("GET", "/admin/login/", headers={"Host": "localhost", "X-Forwarded-Proto": "https"})
            return probe.getresponse().status == http.HTTPStatus.OK
        except (OSError, http.client.HTTPException):
            return False
        finally:
            probe.close()

    options = ["--threads=8", "--timeout=120", "--graceful-timeout=2", "--no-control-socket"]
    options.append("--keep-alive=75")  # a request is lost if it is sent as the connection closes, by default after 2 s
    return Process(
        "the web server",
        [*PYTHON, "gunicorn", "linkserver.wsgi", f"--bind=fd://{listener.fileno()}", *options],
        home.logs / "web.log",
        is_ready=is_ready,
        descriptors=[listener.fileno()],
    )


def worker(home: Home, *options: str) -> Process:
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    return Process(
        "the worker",
        [*PYTHON, "celery", "--app=linkserver.celery", "worker", *alone, *options],
        home.logs / "worker.log",
        stop_signal=signal.SIGQUIT,  # it does not finish its chunks: the next start takes them up again
        stop_seconds=3,
    )


def reaper(home: Home) -> Process:
    return Process(
        "the reaper", [*PYTHON, "django", "reap", "--settings=linkserver.settings"], home.logs / "reaper.log"
    )
