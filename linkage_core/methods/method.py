"""The interface that every linking method has."""

from abc import ABC, abstractmethod

import numpy as np

from linkage_core.arrays import Arrays
from linkage_core.task import Task


class Method(ABC):
    """How records are compared and scored. Each step may run in another process, so a method keeps no results."""

    def __init__(self, task: Task) -> None:
        self.task = task

    @abstractmethod
    def analyse(self) -> Arrays:
        """The terms of both tables and their statistics: the `terms` that the other steps take."""

    @abstractmethod
    def retrieve(self, terms: Arrays, records: range) -> tuple[np.ndarray, np.ndarray]:
        """Candidate pairs for some left records, as `left` and `right` positions of shape (pairs,)."""

    @abstractmethod
    def align(self, terms: Arrays, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """The features of any pairs, of shape (pairs, features)."""

    @abstractmethod
    def resolve(self, terms: Arrays, pairs: Arrays) -> Arrays:
        """The calibrated `probability` of each pair, and whether the method calls it a `match`.

        `pairs` holds `left`, `right`, `features` and `label` (1, 0, or -1 for none), sorted, each pair once.
        """

    @abstractmethod
    def explain(self, terms: Arrays, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """The aligned terms of some pairs, as rows of `evidence.COLUMNS`, ordered by pair."""


class LearningMethod(Method):
    """It learns from its own first answers and from decisions, and then compares some pairs again."""

    @abstractmethod
    def learn(self, terms: Arrays, pairs: Arrays) -> Arrays:
        """What later steps find among their `terms`, with `left` and `right`: the pairs to align anew, by left record.

        `pairs` are as for `resolve`.
        """
