import pytest

from ormot_ros.models.cache import cached


@pytest.mark.parametrize(
    "damage",
    [
        lambda file: file.write_bytes(b"12"),
        lambda file: file.write_bytes(bytes(5)),
        lambda file: file.unlink(),
        lambda file: file.with_name("checksums.json").write_text(""),
    ],
    ids=["cut off", "zeroed", "missing", "unlisted"],
)
def test_a_damaged_cache_is_made_again(tmp_path, monkeypatch, damage):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    fills = []

    def file():
        fill = lambda draft: fills.append((draft / "model.bin").write_bytes(b"12345"))  # noqa: E731
        return cached("model", tmp_path, [1], fill) / "model.bin"

    damage(file())
    assert [file().read_bytes(), file().read_bytes(), len(fills)] == [b"12345", b"12345", 2]
