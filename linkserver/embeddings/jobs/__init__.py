from linkserver.embeddings.jobs import mappings, vectors  # noqa: F401 - they register their kinds of job
