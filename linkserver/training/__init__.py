"""Annotated alignments, and the CRFs trained on them."""
