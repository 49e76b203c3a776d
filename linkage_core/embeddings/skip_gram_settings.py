"""How word vectors are trained. Apart from the training, so that a form or `--help` loads no numerics for it."""

from dataclasses import dataclass

from linkage_core.errors import InputError, gettext_noop

MAX_DIMENSIONS = 1024
LIMITS = {
    "window": (1, 100),
    "dimensions": (2, MAX_DIMENSIONS),
    "epochs": (1, 100),
    "min_count": (1, 1_000_000),
    "threads": (0, 256),
}


@dataclass(frozen=True)
class SkipGram:
    window: int = 10  # this and the dimensions are the paper's Table 3
    dimensions: int = 200
    epochs: int = 5
    min_count: int = 5
    threads: int = 0  # 0 for all cores; only 1 gives the same vectors every time
    seed: int = 1

    def __post_init__(self) -> None:
        for name, (least, most) in LIMITS.items():
            if not least <= getattr(self, name) <= most:
                raise InputError(
                    gettext_noop("“%(name)s” must be from %(least)s to %(most)s."), name=name, least=least, most=most
                )
