"""A method that learns from its own first answers and from decisions, and then compares some pairs again."""

from abc import abstractmethod

from linkage_core.arrays import Arrays
from linkage_core.methods.method import Method


class LearningMethod(Method):
    @abstractmethod
    def learn(self, terms: Arrays, pairs: Arrays) -> Arrays:
        """What later steps find among their `terms`, with `left` and `right`: the pairs to align anew, by left record.

        `pairs` are as for `resolve`.
        """
