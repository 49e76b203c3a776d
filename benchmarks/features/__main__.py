"""Prints the seconds that each feature takes through each interface.

python -m benchmarks.features DATA [--sizes 1000 10000] [--only PATTERN]
"""

import argparse
import re
import tempfile
from pathlib import Path

from benchmarks.features.scene import Scene
from benchmarks.features.table import FEATURES, INTERFACES
from benchmarks.measuring import new_server


def main(data: Path, sizes: list[int], only: str) -> None:
    with new_server() as (server, api), tempfile.TemporaryDirectory() as folder:
        scenes = [Scene(server, api, data, size, Path(folder, str(size))) for size in sizes]
        print(f"| Seconds at {' and at '.join(f'{size:,}' for size in sizes)} records | {' | '.join(INTERFACES)} |")
        print("|---" * (1 + len(INTERFACES)) + "|")
        rows = {name: ways for name, ways in FEATURES.items() if re.search(only, name)}
        times = {name: [[] for _ in ways] for name, ways in rows.items()}
        scenes[0].warm_up()
        for scene in scenes:
            for name, ways in rows.items():
                for way, taken in zip(ways, times[name], strict=True):
                    if way:
                        taken.append(f"{scene.seconds(way):.2f}")
                if scene is scenes[-1]:
                    print(f"| {name} | {' | '.join(map(' → '.join, times[name]))} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000], help="numbers of records")
    parser.add_argument("--only", default="", help="a regular expression for the features' names")
    main(**vars(parser.parse_args()))
