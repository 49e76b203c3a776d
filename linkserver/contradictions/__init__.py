"""Decisions that contradict each other through a chain: A is B, B is C, and yet A is not C."""
