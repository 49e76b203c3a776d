"""The parts of the default method between Japanese and English."""
