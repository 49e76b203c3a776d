import re
import shutil
import subprocess
import sys

import pytest

from linkserver.datasets.models import Dataset
from linkserver.reconcile.services import create_token
from linkserver.training.models import AnnotatedAlignment
from tests.linkserver.serving import PATIENCE, ROOT


@pytest.mark.skipif(not shutil.which("curl"), reason="The examples use curl.")
def test_the_examples_of_rest_downloads_and_openrefine(server, admin, tmp_path):
    def run(*pages, **variables):
        text = "".join((ROOT / "docs" / page).read_text() for page in pages)
        script = "".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL)).replace("http://127.0.0.1:8000", server.url)
        script = script.replace(".venv/bin/linkserver", f'"{sys.executable}" -m linkserver')
        command, environment = ["bash", "-e", "-o", "pipefail", "-c", script], server.environment | variables
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True, timeout=PATIENCE)

    (tmp_path / "linkserver").symlink_to(ROOT / "linkserver")
    earlier = list(AnnotatedAlignment.objects.values_list("pk", flat=True))
    said = run("rest.md", "exports.md")
    AnnotatedAlignment.objects.exclude(pk__in=earlier).delete()
    assert '"right_start":14,"right_end":21' in said and '{"added":0,"known":1,"skipped":0}' in said
    assert "J-001,E-102,accepted" in (tmp_path / "pairs.csv").read_text()
    address = f"{server.url}/reconcile/{create_token(admin, Dataset.objects.latest('pk'), '')}"
    assert '{"q0": {"result": [{"id": "E-102"' in run("openrefine.md", ADDRESS=address)
