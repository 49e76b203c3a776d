"""One record's probabilities within one language.

A whole run finds its threshold in its own scores, and lets records compete for a candidate. Given one record it would
see no competition, and be sure of whatever came first.
"""

import numpy as np

from linkage_core.arrays import Arrays
from linkage_core.methods.within import WithinLanguage
from linkage_core.within.resolver import SHARPNESS

THRESHOLD = -0.8  # on the shipped SVM's scale
MOST_DOUBT = 3.0  # log-odds that rivals can take away, since a record may have several partners


class WithinAlone(WithinLanguage):
    def log_odds(self, pairs: Arrays) -> np.ndarray:
        """A softmax over the candidates and “none”. One with the same title is a rival only if it scores higher."""
        own = SHARPNESS * (self.resolver.score(pairs["features"]).astype(np.float64) - THRESHOLD)
        column, rows = self.fields[0].right, self.task.other.rows
        title = np.unique([rows[at][column].casefold() for at in pairs["right"].tolist()], return_inverse=True)[1]
        rivals = (title[:, None] != title) | (own[:, None] < own - 0.01)
        return own - np.minimum(np.log1p(rivals @ np.exp(own)), MOST_DOUBT)
