"""Record linkage within one language and between Japanese and English."""
