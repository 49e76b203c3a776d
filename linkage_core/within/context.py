"""What the other candidates say about a pair, when two tables are linked."""

from typing import NamedTuple

import numpy as np

from linkage_core.arrays import maxima
from linkage_core.resolution.competition import best_rivals
from linkage_core.resolution.svm import sigmoid
from linkage_core.resolution.threshold import valley

UNLIKE = -5.0  # any lower score says as little
CLEAR = 4.0  # a lead of this much is as good as any
COMMON = 0.35  # the share of records with a close runner-up that look-alikes alone cannot explain
CLOSE = 1.5  # a runner-up this near the best looks like a second partner


class Candidates(NamedTuple):
    left: np.ndarray
    right: np.ndarray
    label: np.ndarray
    sizes: tuple[int, int]  # of the two tables


class Context:
    def __init__(self, candidates: Candidates, score: np.ndarray, one_to_one: bool | None) -> None:
        self.candidates, self.score, self.ends = candidates, score, candidates[:2]
        self.leads = self._leads(score)
        self.exclusive = self._exclusive() if one_to_one is None else [float(one_to_one)] * 2
        self.rivalry = min(1, 3 * max(self.exclusive))
        # Rivals tell a low hill of matches from one of look-alikes, where they count.
        self.threshold = valley(score[np.maximum(*self.leads) >= 0], wary=self.rivalry < 1)
        if (candidates.label >= 0).any():
            self.leads = self._leads(np.where(candidates.label == 0, UNLIKE, score))

    def _leads(self, as_rival: np.ndarray) -> list[np.ndarray]:
        """Over the best other candidate of the pair's left record, and of its right one."""
        return [self.score - best_rivals(*ends, as_rival).clip(UNLIKE) for ends in (self.ends, self.ends[::-1])]

    def _exclusive(self) -> list[float]:
        """For each side, from 0 to 1: how far its records keep to one partner."""
        mutual = np.minimum(*self.leads) >= 0
        sure = mutual * sigmoid(2 * (self.score - max(valley(self.score[mutual], wary=False), -1)))
        found = []
        for end, size, own, other in zip(self.ends, self.candidates.sizes, self.leads, self.leads[::-1], strict=True):
            unclaimed = (other > -CLOSE / 2) & ~(mutual & (own > 0))
            second = maxima(end[unclaimed], self.score[unclaimed], size, -np.inf)
            several = sure @ (self.score - second[end] < CLOSE) / (sure.sum() + 1)
            found.append(float(np.exp(-((several / COMMON) ** 2))))
        return found

    def features(self, probability: np.ndarray | None = None) -> np.ndarray:
        """With the `probability` that an earlier round gave each pair, also what is taken and how much has matched."""
        score, leads, exclusive = self.score, self.leads, self.exclusive
        both = exclusive[0] * exclusive[1]
        mutual = both * np.tanh(3 * np.minimum(*leads))
        found = {
            "score": score,
            "threshold": self.threshold,
            "both exclusive": both,
            "mutual best": mutual,
            "smaller lead": np.minimum(*leads).clip(0, CLEAR),
        }
        shapes = {
            "behind": [lead.clip(-CLEAR, 0) for lead in leads],
            "first": [np.tanh(3 * lead) for lead in leads],
            "ahead": [lead.clip(0, CLEAR) for lead in leads],
        }
        for name, (left, right) in shapes.items():
            found[name], found[f"{name} if exclusive"] = left + right, exclusive[0] * left + exclusive[1] * right
        if probability is not None:
            probability = np.where(self.candidates.label < 0, probability, self.candidates.label)
            sure = probability * (probability > 0.5)
            sides = zip(self.ends, self.candidates.sizes, strict=True)
            matched = max(((np.bincount(end, sure) > 0).sum() + 1) / (size + 2) for end, size in sides)
            taken = [(np.bincount(end, probability)[end] - probability).clip(0, 1) for end in self.ends]
            found |= {
                "mutual best by share matched": matched * mutual,
                "taken": exclusive[0] * taken[0] + exclusive[1] * taken[1],
            }
        return np.column_stack(np.broadcast_arrays(*found.values())).astype(np.float32)
