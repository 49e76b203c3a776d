"""Everything that can be known of two tables before any pair is compared."""

from collections.abc import Sequence
from functools import cached_property

from linkage_core.across.artists import analyse_artists, names_in
from linkage_core.across.cells import titles
from linkage_core.across.english_side import analyse_english
from linkage_core.across.glossary import Glossary
from linkage_core.across.japanese_side import analyse_japanese
from linkage_core.across.kinship import english_kinship, japanese_kinship
from linkage_core.across.retrieval import english_postings
from linkage_core.across.years import year_ranges
from linkage_core.arrays import Arrays, concatenate, prefixed, section
from linkage_core.japanese.lattice import Lattice
from linkage_core.tables.table import Table
from linkage_core.task import GlossaryEntry, Task
from linkage_core.text.names import Authority


def by_language(task: Task) -> tuple[Table, Table]:
    """The Japanese table and the English one."""
    return (task.left, task.other) if task.left.language == "ja" else (task.other, task.left)


class English:
    """What does not depend on the Japanese table, and so can serve for many."""

    def __init__(self, table: Table, authority: Authority, glossary: Sequence[GlossaryEntry]) -> None:
        self.terms, self.vocabulary = analyse_english(titles(table))
        self.glossary, self.authority = Glossary(glossary, self.vocabulary), authority
        self.names, self.years = names_in(table), year_ranges(table)
        self.kinship = english_kinship(self.terms, self.names[0], self.years)

    @cached_property
    def postings(self) -> Arrays:
        return english_postings(self.terms)


def analyse(task: Task, english: English | None = None) -> Arrays:
    japanese, other = by_language(task)
    english = english or English(other, Authority(task.authority), task.glossary)
    vocabulary, glossary = english.vocabulary, english.glossary
    japanese_cells, sources = titles(japanese), [vocabulary.find]
    if task.embeddings is not None:
        from linkage_core.across.word_vectors import WordNeighbours

        sources.append(WordNeighbours(task.embeddings, japanese_cells.values, vocabulary).find)

    def find(lattice: Lattice) -> Arrays:
        return glossary.apply(lattice, concatenate([source(lattice) for source in sources]))

    terms = (
        prefixed("english", english.terms)
        | prefixed("japanese", analyse_japanese(japanese_cells, find))
        | prefixed("artist", analyse_artists(names_in(japanese), english.names, english.authority))
        | {"years_japanese": year_ranges(japanese), "years_english": english.years}
    )
    return terms | english.kinship | japanese_kinship(section("japanese", terms))
