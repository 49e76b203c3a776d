"""The embedding paper's comparison of records. Its method and its baselines differ in how texts become vectors."""

from abc import abstractmethod

import numpy as np

from linkage_core.arrays import Arrays
from linkage_core.embeddings import calibration, equations
from linkage_core.embeddings.comparison import Comparison, Matrix
from linkage_core.embeddings.fields import NO_COLUMN, columns_of, values_of
from linkage_core.evidence import COLUMNS, Reason
from linkage_core.methods.method import Method
from linkage_core.ranks import ranks
from linkage_core.tables.table import Role
from linkage_core.threads import in_blocks

CANDIDATES = 20  # for each record, unless more are to be listed
PAIRS_PER_BLOCK = 1_000_000
FIELDS = (Role.TITLE, Role.SERIES, Role.DATE, Role.ARTIST)  # the features, in equation 2's order of arguments


class FieldWeights(Method):
    """Scores all pairs by equation 2. In `terms`, the other table's records follow the left one's."""

    text_reason = Reason.EMBEDDING

    @abstractmethod
    def vectors(self, left: list[str], right: list[str]) -> Matrix:
        """One unit or zero row for each text of the left table and then of the other, in one space."""

    def texts(self, role: Role) -> tuple[list[str], list[str]]:
        """The title or series of each record of both tables."""
        return values_of(self.task.left, role), values_of(self.task.other, role)

    def analyse(self) -> Arrays:
        tables = self.task.left, self.task.other
        titles, series = self.texts(Role.TITLE), self.texts(Role.SERIES)
        left, right = (sorted({"", *titles[side], *series[side]}) for side in (0, 1))
        rows = {text: at for at, text in enumerate(left)}, {text: at for at, text in enumerate(right, len(left))}
        terms = {
            name: np.array([rows[side][text] if text else -1 for side in (0, 1) for text in texts[side]], np.int32)
            for name, texts in (("title", titles), ("series", series))
        }
        vectors = self.vectors(left, right).astype(np.float32)
        if isinstance(vectors, np.ndarray):
            terms["vectors"] = vectors
        else:
            terms |= {"vectors": vectors.data, "words": vectors.indices, "text_words": vectors.indptr}
        terms["year"] = equations.midpoints([date for table in tables for date in values_of(table, Role.DATE)])
        artists = [
            ";".join(row[at] for at in columns)
            for table in tables
            for columns in [table.columns_with(Role.ARTIST)]
            for row in table.rows
        ]
        cells = {cell: at for at, cell in enumerate(dict.fromkeys(artists))}
        terms["artist"] = np.array([cells[cell] for cell in artists], np.int32)
        return terms | equations.identify_artists(list(cells), self.task.authority)

    def retrieve(self, terms: Arrays, records: range) -> tuple[np.ndarray, np.ndarray]:
        others = np.arange(len(self.task.other))
        count = min(max(CANDIDATES, self.task.settings.top), len(others))
        positions = np.array(records, np.int32)
        compare = Comparison(terms, len(self.task.left), self.task.settings.d_max)

        def best(block: slice) -> np.ndarray:
            left = positions[block]
            fields = compare.with_all(left)
            # Rounded, so that records with equal values tie whatever order the sums were taken in.
            scores = equations.record_similarity(*fields, self.task.settings).round(5)
            scores *= fields[0] > 0
            if self.task.deduplicates:
                scores[np.arange(len(left)), left] = 0
            row, right = np.nonzero((scores >= np.partition(scores, -count, axis=1)[:, [-count]]) & (scores > 0))
            kept = ranks(row, scores[row, right]) < count
            return np.stack([left[row[kept]], right[kept]]).astype(np.int32)

        pairs = np.hstack(in_blocks(best, len(positions), max(1, PAIRS_PER_BLOCK // len(others))))
        left, right = np.sort(pairs, axis=0) if self.task.deduplicates else pairs
        return left, right

    def align(self, terms: Arrays, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        compare = Comparison(terms, len(self.task.left), self.task.settings.d_max)
        blocks = in_blocks(lambda block: np.column_stack(compare.pairs(left[block], right[block])), len(left), 10_000)
        return np.vstack(blocks).astype(np.float32)

    def describe(self, pairs: Arrays) -> np.ndarray:
        title, series, date, artist = pairs["features"].T
        scores = equations.record_similarity(title, series, date, artist, self.task.settings).astype(np.float64)
        return calibration.describe(pairs["left"], pairs["right"], scores, self.task.deduplicates)

    def resolve(self, terms: Arrays, pairs: Arrays) -> Arrays:
        prior = calibration.shipped_weights(self.task.settings.method, self.task.crosses_languages)
        labels = pairs["label"]
        if not self.task.deduplicates:
            # People accept more than they reject, but the candidates that they passed over are mostly wrong.
            labels = np.where((labels < 0) & np.isin(pairs["left"], pairs["left"][labels == 1]), 0, labels)
        probability = calibration.probabilities(self.describe(pairs), labels, prior)
        return {"probability": probability, "match": probability >= 0.5}

    def explain(self, terms: Arrays, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """Whole cells, since a mean vector no longer knows its words."""
        reasons = self.text_reason, self.text_reason, Reason.DATE, Reason.NAME
        tables = self.task.left, self.task.other
        columns = [[columns_of(table, role) for table in tables] for role in FIELDS]
        rows = []
        for pair, field in np.argwhere(self.align(terms, left, right) > 0).tolist():
            i, j = int(left[pair]), int(right[pair])
            a, b = columns[field][0][i], columns[field][1][j]
            if NO_COLUMN not in (a, b):
                rows.append((pair, a, 0, len(tables[0].rows[i][a]), b, 0, len(tables[1].rows[j][b]), reasons[field]))
        return np.array(rows, np.int32).reshape(-1, len(COLUMNS))
