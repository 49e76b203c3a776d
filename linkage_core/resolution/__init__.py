"""From aligned pairs to answers: the SVM, competition, clusters and the review queue."""
