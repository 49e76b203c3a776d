"""A bar on standard error while the pipeline runs, if that is a terminal."""

import sys
from collections.abc import Sequence
from functools import partial

from linkage_core import pipeline
from linkage_core.arrays import Arrays


def run_with_progress(plan: Sequence[pipeline.Stage]) -> pipeline.Results:
    if not sys.stderr.isatty():
        return pipeline.run(plan)
    from tqdm import tqdm

    layout = "{desc:8} {percentage:3.0f}%|{bar}| {elapsed}"
    with tqdm(total=sum(stage.chunks for stage in plan), bar_format=layout, leave=False) as bar:

        def run(stage: pipeline.Stage, results: pipeline.Results, chunk: int) -> Arrays:
            bar.set_description_str(stage.name)
            output = stage.run(results, chunk)
            bar.update()
            return output

        return pipeline.run([stage._replace(run=partial(run, stage)) for stage in plan])
