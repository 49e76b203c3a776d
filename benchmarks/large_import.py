"""Times the import of a generated CSV in the shape of the Met's export, on a server of its own."""

import csv
import io
import random
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.linkserver.serving import Client, Server

ROWS, OTHER_COLUMNS = 485_000, 49


def export() -> bytes:
    chance, file = random.Random(0), io.StringIO()
    words = ["".join(chance.choices("abcdefghiklmnoprstuō", k=chance.randint(3, 9))) for _ in range(30_000)]
    phrases = [" ".join(chance.choices(words, k=chance.randint(1, 6))) for _ in range(50_000)]
    cells, writer = phrases + [""] * 65_000, csv.writer(file)
    named = ["Object Number", "Object ID", "Title", "Artist Display Name", "Object Date"]
    writer.writerow(named + [f"Field {at}" for at in range(OTHER_COLUMNS)])
    for at in range(ROWS):
        work = ", ".join(chance.choices(words, k=4)), phrases[chance.randrange(9000)], chance.randint(1600, 1950)
        writer.writerow([f"{at % 100}.{at}", at, *work, *chance.choices(cells, k=OTHER_COLUMNS)])
    return file.getvalue().encode()


if __name__ == "__main__":
    content = export()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)  # as root, PostgreSQL runs under another account
        with Server(Path(folder) / "home") as server:
            api, start = Client(server.url, server.command("token", "admin").stdout.strip()), time.monotonic()
            dataset = api.upload(content)
            uploaded = time.monotonic()
            job = api.wait(dataset["job"])
            print(f"{len(content) / 1e6:.0f} MB uploaded in {uploaded - start:.0f} s")
            print(f"The import {job['status']} in {time.monotonic() - uploaded:.0f} s")
