import os

import numpy as np

from linkage_core.japanese.cache import compiled_folder

OLD, USED = (f"dictionary-{digit * 16}" for digit in "01")


def test_compiling_deletes_the_folders_that_no_installation_has_used_lately(tmp_path, monkeypatch):
    monkeypatch.setenv("LINKSERVER_CACHE", str(tmp_path))
    monkeypatch.setattr("linkage_core.japanese.compilation.compile_dictionary", lambda: {"lexicon": np.arange(3)})
    for name in OLD, USED, "dictionary.partial", "dictionary-of-mine", "encoder":
        (tmp_path / name).mkdir()
        (tmp_path / name / "lexicon.npy").touch()
    for name in OLD, "dictionary-of-mine", "encoder":
        os.utime(tmp_path / name, (0, 0))

    folder = compiled_folder()
    assert {path.parent.name for path in tmp_path.glob("*/*.npy")} == {
        folder.name,
        USED,
        "dictionary-of-mine",
        "encoder",
    }
    assert np.load(folder / "lexicon.npy").tolist() == [0, 1, 2]

    os.utime(folder, (0, 0))
    assert compiled_folder().stat().st_mtime > 0
