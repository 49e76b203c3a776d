"""P@n and R@n of several methods, drawn side by side."""

from collections.abc import Mapping
from io import BytesIO
from itertools import cycle

from linkage_core.evaluation.ranking import DEPTHS, Scores


def chart(scores: Mapping[str, Scores]) -> bytes:
    """An SVG picture with a line for each name. The same scores give the same bytes."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    # Text stays text, so that the viewer's fonts draw Japanese, and "$" in a name starts no formula.
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "linkserver", "text.parse_math": False}):
        figure = Figure(figsize=(9, 4), layout="constrained")
        for axes, title, measure in zip(
            figure.subplots(1, 2), ("P@n", "R@n"), ("precision_at", "recall_at"), strict=True
        ):
            lines = [
                axes.plot(DEPTHS, [100 * share for share in getattr(each, measure)], marker=marker, clip_on=False)[0]
                for each, marker in zip(scores.values(), cycle("os^Dv"))
            ]
            axes.set(title=f"{title} (%)", xlabel="n", xticks=DEPTHS, ylim=(0, 100))
            axes.grid(alpha=0.3)
        figure.legend(lines, list(scores), loc="outside lower center", ncols=5, frameon=False)
        picture = BytesIO()
        figure.savefig(picture, format="svg", metadata={"Date": None, "Creator": None})
    return picture.getvalue()
