from linkserver.embeddings.mapping_jobs import FitMapping, RefineMapping
from linkserver.embeddings.vector_jobs import LoadVectors, TrainVectors
from linkserver.jobs.kinds import register

for kind in TrainVectors, LoadVectors, FitMapping, RefineMapping:
    register(kind)
