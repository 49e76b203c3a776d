"""A bar on standard error while the pipeline runs, if that is a terminal; and why a first run is slow."""

import sys
from collections.abc import Sequence
from functools import partial

from linkage_core import pipeline
from linkage_core.arrays import Arrays


def run_with_progress(plan: Sequence[pipeline.Stage]) -> pipeline.Results:
    from numba.core import event

    class Compiling(event.Listener):
        said = False

        def on_start(self, _: object) -> None:
            if not self.said:
                self.said = True
                print("Compiling the matching code (a minute or so, this once)", file=sys.stderr)

        def on_end(self, _: object) -> None:
            pass

    with event.install_listener("numba:compile", Compiling()):
        return _run_with_bar(plan) if sys.stderr.isatty() else pipeline.run(plan)


def _run_with_bar(plan: Sequence[pipeline.Stage]) -> pipeline.Results:
    from tqdm import tqdm

    layout = "{desc:8} {percentage:3.0f}%|{bar}| {elapsed}"
    with tqdm(total=sum(stage.chunks for stage in plan), bar_format=layout, leave=False) as bar:

        def run(stage: pipeline.Stage, results: pipeline.Results, chunk: int) -> Arrays:
            bar.set_description_str(stage.name)
            output = stage.run(results, chunk)
            bar.update()
            return output

        return pipeline.run([stage._replace(run=partial(run, stage)) for stage in plan])
