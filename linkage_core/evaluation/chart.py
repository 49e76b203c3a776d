"""Several methods' figures, drawn side by side as SVG pictures. The same figures give the same bytes."""

from collections.abc import Mapping, Sequence
from io import BytesIO
from itertools import cycle

import numpy as np
from numpy.typing import ArrayLike

from linkage_core.evaluation.ranking import DEPTHS, Scores


def chart(scores: Mapping[str, Scores]) -> bytes:
    """P@n and R@n, with a line for each name."""
    panels = {
        "P@n (%)": [each.precision_at for each in scores.values()],
        "R@n (%)": [each.recall_at for each in scores.values()],
    }
    return draw_panels(panels, list(scores), "n", np.array(DEPTHS))


def draw_panels(panels: Mapping[str, Sequence[ArrayLike]], names: Sequence[str], along: str, x: np.ndarray) -> bytes:
    """Under each title, a line for each name, of shares from 0 to 1."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    marked = slice(-1, None, -max(1, len(x) // 5))
    # Text stays text, so that the viewer's fonts draw Japanese, and "$" in a name starts no formula.
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "linkserver", "text.parse_math": False}):
        figure = Figure(figsize=(9, 4), layout="constrained")
        for axes, (title, shares) in zip(figure.subplots(1, len(panels)), panels.items(), strict=True):
            lines = [
                axes.plot(x, np.multiply(100, each), marker=marker, markevery=marked, clip_on=False)[0]
                for each, marker in zip(shares, cycle("os^Dv"))
            ]
            axes.set(title=title, xlabel=along, xticks=x[marked], ylim=(0, 100))
            axes.grid(alpha=0.3)
        figure.legend(lines, names, loc="outside lower center", ncols=5 if len(names) <= 5 else 2, frameon=False)
        picture = BytesIO()
        figure.savefig(picture, format="svg", metadata={"Date": None, "Creator": None})
    return picture.getvalue()
