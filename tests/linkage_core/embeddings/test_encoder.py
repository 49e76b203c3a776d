import numpy as np
import pytest

from linkage_core.embeddings import encoder
from linkage_core.errors import InputError

SMALL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
needs_extra = pytest.mark.skipif(not encoder.is_installed(), reason="needs: pip install '.[encoder]'")


class LengthModel:
    def __init__(self):
        self.seen = []

    def encode(self, texts, **_):
        self.seen += texts
        return np.array([[np.cos(len(text)), np.sin(len(text))] for text in texts])


@pytest.fixture(autouse=True)
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setattr(encoder, "cache_folder", lambda: tmp_path / "cache")


@pytest.fixture
def model(monkeypatch):
    model = LengthModel()
    monkeypatch.setattr(encoder, "is_installed", lambda: True)
    monkeypatch.setattr(encoder, "_load", lambda *_: model)
    return model


def test_each_text_is_encoded_once_for_each_model(model):
    first = encoder.encode(["wave", "富士", "wave"], "one")
    second = encoder.encode(["富士", "bridge"], "one")
    encoder.encode(["wave"], "another")
    assert model.seen == ["富士", "wave", "bridge", "wave"]
    assert first[1].tolist() == second[0].tolist()


def test_a_replaced_folder_is_another_model(model, tmp_path):
    (tmp_path / "model").mkdir()
    for content in "[]", "[{}]":
        (tmp_path / "model/modules.json").write_text(content)
        encoder.encode(["wave"], str(tmp_path / "model"))
    assert model.seen == ["wave", "wave"]


def test_says_how_to_install_the_extra(monkeypatch):
    monkeypatch.setattr(encoder, "is_installed", lambda: False)
    with pytest.raises(InputError, match="pip install"):
        encoder.encode(["wave"])


@needs_extra
def test_a_real_model_puts_translations_close_together():
    vectors = encoder.encode(["雪の中の橋", "海辺の猫", "A bridge in the snow", "A cat by the sea"], SMALL_MODEL)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=0.01)
    assert (vectors[:2] @ vectors[2:].T).argmax(axis=1).tolist() == [0, 1]


@needs_extra
def test_a_folder_without_a_model_is_an_input_error(tmp_path):
    with pytest.raises(InputError, match="neither a model's folder"):
        encoder.encode(["wave"], str(tmp_path))
