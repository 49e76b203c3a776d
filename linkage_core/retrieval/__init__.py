"""Finding each record's few likely partners without comparing all pairs."""
