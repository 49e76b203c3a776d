"""Section 4.2.1: word vectors trained on a corpus of any size."""

import os
from collections import Counter
from collections.abc import Callable, Iterable
from tempfile import TemporaryFile

from linkage_core.embeddings.skip_gram_settings import SkipGram
from linkage_core.embeddings.tokens import tokens
from linkage_core.embeddings.vectors import MAX_WORDS, WordVectors
from linkage_core.errors import InputError, gettext_noop

CHARACTERS_PER_BATCH = 1_000_000  # between two reports of progress
MAX_COUNTED_WORDS = 10_000_000


def train(
    passages: Iterable[str],
    settings: SkipGram,
    on_progress: Callable[[float], None] = lambda _: None,
) -> WordVectors:
    """`passages` is read once; `on_progress` then gets the share of the training that is done."""
    from gensim.models import Word2Vec
    from gensim.utils import trim_vocab_by_freq

    # Cutting Japanese is slow, so the words wait on disk for each epoch.
    with TemporaryFile("w+", encoding="utf-8", errors="replace") as cut:
        counts: Counter[str] = Counter()
        characters = 0
        for words in filter(None, map(tokens, passages)):
            counts.update(words)
            characters += cut.write(" ".join(words) + "\n")
            if len(counts) > MAX_COUNTED_WORDS:
                trim_vocab_by_freq(counts, MAX_COUNTED_WORDS // 2)
        frequent = {word: count for word, count in counts.most_common(MAX_WORDS) if count >= settings.min_count}
        if len(frequent) < 2:
            raise InputError(
                gettext_noop("The corpus is too small: hardly a word in it occurs %(count)s times."),
                count=settings.min_count,
            )
        model = Word2Vec(
            sg=1,
            window=settings.window,
            vector_size=settings.dimensions,
            min_count=1,
            workers=settings.threads or os.cpu_count(),
            seed=settings.seed,
        )
        model.build_vocab_from_freq(frequent)
        first_rate, last_rate = model.alpha, model.min_alpha
        rate, done = first_rate, 0.0
        # Batches, since gensim reads a corpus in a thread of its own, from where nothing can stop the training.
        for _ in range(settings.epochs):
            cut.seek(0)
            while lines := cut.readlines(CHARACTERS_PER_BATCH):
                done = min(1, done + sum(map(len, lines)) / (characters * settings.epochs))
                start, rate = rate, first_rate + (last_rate - first_rate) * done
                batch = [line.split() for line in lines]
                model.train(batch, total_examples=len(batch), epochs=1, start_alpha=start, end_alpha=rate)
                on_progress(done)
    return WordVectors(model.wv.index_to_key, model.wv.vectors)
