"""Sentence vectors from a sentence-transformers model: the optional `encoder` extra."""

import hashlib
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from linkage_core.caches import cache_folder
from linkage_core.errors import InputError, gettext_noop

DEFAULT_MODEL = "sentence-transformers/LaBSE"
TEXTS_PER_COMMIT = 512  # an interrupted run keeps what it had encoded


def is_installed() -> bool:
    return find_spec("sentence_transformers") is not None


def require_installed() -> None:
    if not is_installed():
        raise InputError(
            gettext_noop("The encoder is not installed: run “pip install '.[encoder]'” in linkserver's folder.")
        )


def encode(texts: Sequence[str], model: str | None = None) -> np.ndarray:
    """Unit vectors of shape (texts, dimensions), from a model's name or folder.

    Vectors are cached on disk by model and text; when all are there, PyTorch is not even imported.
    """
    require_installed()
    model = model or DEFAULT_MODEL
    identity = _identity(model)
    with closing(_open_cache(identity)) as cache:
        vectors = {}
        for text in set(texts):
            if row := cache.execute("SELECT vector FROM vectors WHERE text = ?", [_digest(text)]).fetchone():
                vectors[text] = row[0]
        # Texts of one length share a batch, which then needs little padding.
        missing = sorted(set(texts) - vectors.keys(), key=lambda text: (len(text), text))
        for start in range(0, len(missing), TEXTS_PER_COMMIT):
            batch = missing[start : start + TEXTS_PER_COMMIT]
            encoded = _load(model, identity).encode(batch, normalize_embeddings=True, show_progress_bar=False)
            vectors.update(zip(batch, map(np.ndarray.tobytes, encoded.astype("<f2")), strict=True))
            with cache:
                cache.executemany(
                    "INSERT OR IGNORE INTO vectors VALUES (?, ?)", [(_digest(text), vectors[text]) for text in batch]
                )
    flat = np.frombuffer(b"".join(vectors[text] for text in texts), "<f2")
    return flat.reshape(len(texts), -1 if texts else 0).astype(np.float32)


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=16).digest()


def _identity(model: str) -> str:
    """A name stands for one model, but a folder's model may be replaced."""
    folder = Path(model)
    files = sorted(folder.rglob("*")) if (folder / "config.json").exists() or (folder / "modules.json").exists() else []
    return _digest(repr([model, [(file.stat().st_size, file.stat().st_mtime_ns) for file in files]])).hex()


def _open_cache(identity: str) -> sqlite3.Connection:
    folder = cache_folder() / "encoder"
    folder.mkdir(parents=True, exist_ok=True)
    cache = sqlite3.connect(folder / f"{identity}.sqlite", timeout=60)
    cache.execute("CREATE TABLE IF NOT EXISTS vectors (text BLOB PRIMARY KEY, vector BLOB NOT NULL)")
    return cache


@lru_cache(maxsize=1)
def _load(model: str, identity: str) -> Any:
    """`identity` is here to make a replaced folder load anew."""
    from sentence_transformers import SentenceTransformer
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()
    try:
        return SentenceTransformer(model, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise InputError(
            gettext_noop("The encoder “%(model)s” is neither a model's folder nor a model that could be downloaded."),
            model=model,
        ) from error
