"""What the SVM knows of a pair by itself: how much of each record the alignment explains, the artists and the years."""

import numpy as np

from linkage_core.across.alignment import Aligned
from linkage_core.across.artists import compare_artists
from linkage_core.across.matches import BEST, LONG_SOUND, LONG_SPAN, WHOLE_WORD
from linkage_core.across.vocabulary import LOANWORD, READING
from linkage_core.across.years import compare_years
from linkage_core.alignment.matches import NULL
from linkage_core.arrays import Arrays, best_rows, expand, maxima, offsets, section
from linkage_core.text.english import Part

_TELLING_WORD = 0.6  # the weight below which a word, such as "province", accounts for less than its whole span


def pair_features(terms: Arrays, aligned: Aligned) -> Arrays:
    """Each feature by name, of shape (pairs,)."""
    japanese, english = section("japanese", terms), section("english", terms)
    strength = term_strengths(japanese, aligned)
    artists = compare_artists(section("artist", terms), aligned.japanese, aligned.english)
    years = compare_years(terms["years_japanese"][aligned.japanese], terms["years_english"][aligned.english])
    found = _english_features(japanese, english, aligned, strength)
    telling = np.minimum(english["word_weight"][english["word"][aligned.batch.term]] / _TELLING_WORD, 1)
    found |= _japanese_features(japanese, english, aligned, strength * telling)
    return found | {
        "both_titles": np.sqrt(found["english_best"] * found["japanese_best"]),
        "both_heads": found["english_head"] * found["japanese_head"],
        "other_series": found["english_series_missed"] * found["japanese_series_missed"],
        "other_number": found["english_number_missed"] * found["japanese_number_missed"],
        "same_artist": artists["likeness"],
        "rare_artist": artists["likeness"] * terms["artist_rarity"][aligned.english],
        "other_artist": artists["known"] & (artists["likeness"] == 0),
        "other_generation": artists["generation"],
        "same_years": years["precision"] * np.maximum(1 - years["gap"], 0),
        "near_years": years["precision"] / (1 + years["gap"] / 2),
        "years_apart": np.log1p(np.minimum(years["gap"], 30)),
    }


def term_strengths(japanese: Arrays, aligned: Aligned) -> np.ndarray:
    """How surely each term is explained. A short sound is heard by chance, unless it is a word or has neighbours."""
    batch, labelled = aligned.batch, np.flatnonzero(aligned.labels != NULL)
    match = aligned.labels[labelled]
    similarities, start, end = batch.matches.similarities[match], batch.matches.start[match], batch.matches.end[match]
    touches = (np.diff(labelled) == 1) & (np.diff(batch.pair[labelled]) == 0)
    touches &= (start[1:] == end[:-1]) | (end[1:] == start[:-1])
    neighbours = np.zeros(len(match))
    neighbours[1:] += touches * similarities[:-1, BEST]
    neighbours[:-1] += touches * similarities[1:, BEST]
    is_sound = similarities[:, [READING, LOANWORD]].max(1) == similarities[:, BEST]
    doubt = np.where(is_sound, 0.9 - 0.9 * similarities[:, LONG_SOUND], 0.4)
    doubt *= (1 - 0.7 * similarities[:, WHOLE_WORD] ** 2) * (1 - 0.6 * np.minimum(neighbours, 1))
    first = batch.first[match]
    doubt *= 1 - 0.8 * (japanese["starts_phrase"][first] & japanese["ends_phrase"][first + batch.length[match] - 1])
    doubt = np.maximum(doubt, np.where(is_sound, 0, 0.6 - 3 * similarities[:, LONG_SPAN]))
    strength = np.zeros(len(aligned.labels))
    strength[labelled] = similarities[:, BEST] * (1 - doubt)
    return strength


def _share(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return part / (whole + 0.05)


def _english_features(japanese: Arrays, english: Arrays, aligned: Aligned, strength: np.ndarray) -> Arrays:
    batch, pairs = aligned.batch, len(aligned.japanese)
    word, part = english["word"][batch.term], english["part"][batch.term]
    is_number = english["word_is_number"][word]
    weight = english["word_weight"][word] * np.where(is_number, 0.3, 1)
    label_part = np.r_[japanese["part"][batch.first], 0][aligned.labels]
    by_title, by_series = strength * (label_part != Part.SERIES), strength * (label_part == Part.SERIES)
    in_title, in_series = part == Part.TITLE, part == Part.SERIES

    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(batch.pair, values, pairs)

    # Each title column is the title again, and so are the brackets in it.
    fields = english["cells"].shape[1]
    version = (batch.pair * fields + batch.matches.term_field) * 2 + (part == Part.BRACKET)
    explained, whole = (
        np.bincount(version, weight * ~in_series * values, pairs * fields * 2).reshape(pairs, fields * 2)
        for values in (strength, 1)
    )
    shares = explained / (whole + np.tile([0.05, 0.4], fields))
    chosen = version == (np.arange(pairs) * fields * 2 + 2 * shares[:, ::2].argmax(1))[batch.pair]
    in_title, head = in_title & chosen, english["in_head"][batch.term] & chosen
    distinct = np.zeros(len(word), bool)
    distinct[best_rows(batch.pair << 32 | word, by_title)] = True
    missed = weight * (1 - strength) ** 2
    is_name = english["word_is_name"][word]
    return {
        "english_title": _share(total(weight * in_title * strength), total(weight * in_title)),
        "english_best": shares.max(1),
        "english_all": _share(total(weight * strength), total(weight)),
        "english_head": _share(total(weight * head * by_title), total(weight * head)),
        "english_title_by_series": _share(total(weight * in_title * by_series), total(weight * in_title)),
        "english_series": np.log1p(total(weight * in_series * by_series)),
        "english_series_missed": total(missed * in_series) / (total(weight * in_series) + 0.3),
        "english_explained": np.log1p(total(weight * by_title * distinct)),
        "english_rarest": maxima(batch.pair, weight * by_title**2, pairs),
        "english_names": np.log1p(total(weight * by_title**2 * is_name * distinct)),
        "english_missed": np.log1p(total(missed * in_title)),
        "english_names_missed": np.log1p(total(missed * in_title * is_name)),
        "english_bracket_missed": np.log1p(total(missed * (part == Part.BRACKET) * is_name)),
        "english_number": np.minimum(total(is_number * by_title * ~in_series), 1),
        "english_number_missed": np.minimum(total(is_number * (strength == 0) * ~in_series), 1),
    }


def covered_characters(
    japanese: Arrays, aligned: Aligned, strength: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The pairs' Japanese characters: each one's pair and field as one number, its position, and its cover."""
    batch, cells = aligned.batch, japanese["cells"][aligned.japanese]
    starts, stops = japanese["bounds"][cells.ravel()], japanese["bounds"][cells.ravel() + 1]
    owner, character = expand(starts, stops)
    labelled = np.flatnonzero(aligned.labels != NULL)
    match = aligned.labels[labelled]
    cell = batch.pair[labelled] * cells.shape[1] + batch.matches.field[match]
    first = offsets(stops - starts)[cell] + batch.first[match] - starts[cell]
    term, covered = expand(first, first + batch.length[match])
    return owner, character, maxima(covered, strength[labelled][term], len(character))


def _japanese_features(japanese: Arrays, english: Arrays, aligned: Aligned, strength: np.ndarray) -> Arrays:
    pairs, fields = len(aligned.japanese), japanese["cells"].shape[1]
    owner, character, cover = covered_characters(japanese, aligned, strength)
    by_title = covered_characters(japanese, aligned, strength * (english["part"][aligned.batch.term] != Part.SERIES))[2]
    pair, part, phrase = owner // fields, japanese["part"][character], japanese["phrase"][character]
    weight, is_number = japanese["weight"][character], japanese["is_number"][character]
    in_series = part == Part.SERIES

    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(pair, values, pairs)

    def shares(group: np.ndarray, groups: int, counted: np.ndarray, least: float | np.ndarray) -> np.ndarray:
        covered, whole = (
            np.bincount(group, weight * counted * values, pairs * groups).reshape(pairs, groups)
            for values in (by_title, 1)
        )
        return covered / (whole + least)

    versions = shares(owner * 2 + (part == Part.BRACKET), fields * 2, ~in_series, np.tile([0.05, 0.8], fields))
    chosen = (owner % fields == versions[:, ::2].argmax(1)[pair]) & (part == Part.TITLE)
    phrases = shares(pair * 4 + np.minimum(phrase, 3), 4, chosen & (phrase > 0), 0.2)
    missed = weight * (1 - cover) ** 2
    return {
        "japanese_title": versions[:, ::2].max(1),
        "japanese_best": versions.max(1),
        "japanese_all": _share(total(weight * cover), total(weight)),
        "japanese_head": phrases[:, 1],
        "japanese_phrase": phrases.max(1),
        "japanese_series": _share(total(weight * cover * in_series), total(weight * in_series)),
        "japanese_series_missed": total(missed * in_series) / (total(weight * in_series) + 0.5),
        "japanese_explained": np.log1p(total(weight * by_title * ~in_series)),
        "japanese_missed": np.log1p(total(missed * chosen)),
        "japanese_number_missed": np.minimum(total(is_number * (cover == 0)), 1),
    }
