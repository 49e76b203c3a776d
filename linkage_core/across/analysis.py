"""Everything that can be known of two tables before any pair is compared."""

from linkage_core.across.artists import analyse_artists
from linkage_core.across.cells import titles
from linkage_core.across.english_side import analyse_english
from linkage_core.across.glossary import Glossary
from linkage_core.across.japanese_side import analyse_japanese
from linkage_core.across.years import year_ranges
from linkage_core.arrays import Arrays, concatenate, prefixed
from linkage_core.japanese.lattice import Lattice
from linkage_core.tables.table import Table
from linkage_core.task import Task


def by_language(task: Task) -> tuple[Table, Table]:
    """The Japanese table and the English one."""
    return (task.left, task.other) if task.left.language == "ja" else (task.other, task.left)


def analyse(task: Task) -> Arrays:
    japanese, english = by_language(task)
    english_terms, vocabulary = analyse_english(titles(english))
    glossary = Glossary(task.glossary, vocabulary)
    japanese_cells, sources = titles(japanese), [vocabulary.find]
    if task.embeddings is not None:
        from linkage_core.across.word_vectors import WordNeighbours

        sources.append(WordNeighbours(task.embeddings, japanese_cells.values, vocabulary).find)

    def find(lattice: Lattice) -> Arrays:
        return glossary.apply(lattice, concatenate([source(lattice) for source in sources]))

    return (
        prefixed("english", english_terms)
        | prefixed("japanese", analyse_japanese(japanese_cells, find))
        | prefixed("artist", analyse_artists(japanese, english, task.authority))
        | {"years_japanese": year_ranges(japanese), "years_english": year_ranges(english)}
    )
