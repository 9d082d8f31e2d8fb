"""SmolVLM with its real weights, on board and behind a real llama.cpp server."""

import shutil

import pytest
from support import llama_server
from support.lvlm import BLUE, RED, SMALLEST, settings_for

from ormot_ros.errors import OrmotError
from ormot_ros.models.lvlm import smolvlm
from ormot_ros.models.lvlm.client import KEY_VARIABLE
from ormot_ros.models.lvlm.loading import load_lvlm, load_small_lvlm
from ormot_ros.models.lvlm.onboard import OnboardLvlm
from ormot_ros.models.runtime import Runtime
from ormot_ros.settings import Settings

QUESTIONS = ["Is this picture red?", "Is this picture blue? <image><end_of_utterance><__media__>"]


def test_on_board():
    settings = Settings().changed({"lvlm.model": SMALLEST})
    lvlm = OnboardLvlm(settings.lvlm, Runtime.choose(settings.compute))
    red, blue = lvlm.verify([RED, BLUE], QUESTIONS)
    assert red[0] > blue[0] + 1
    assert blue[1] > red[1] + 1
    assert "red" in lvlm.write([RED], "What colour is it?", max_tokens=8).lower()


def test_a_crop_gets_the_same_answer_whether_recalled_or_forgotten(monkeypatch):
    monkeypatch.setattr(smolvlm, "_REMEMBERED_CROPS", 2)
    lvlm = load_small_lvlm(Settings())
    crops = {"red": RED, "blue": BLUE, "green": RED[..., [0, 2, 1]]}
    first = {}
    for colour in ("red", "blue", "red", "green", "red", "blue", "green"):
        [log_odds] = lvlm.verify([crops[colour]], [f"Is this picture {name}?" for name in crops])
        assert list(crops)[log_odds.argmax()] == colour
        assert log_odds == pytest.approx(first.setdefault(colour, log_odds))


@pytest.mark.skipif(not shutil.which("llama-server"), reason="llama-server is not on PATH")
def test_behind_a_server_that_starts_late_and_stops(monkeypatch):
    port = llama_server.free_port()
    settings = settings_for(
        "smolvlm", server=f"http://127.0.0.1:{port}", timeout_s=300, max_answer_tokens=24
    )
    monkeypatch.setenv(KEY_VARIABLE, "not-the-key")
    stranger = load_lvlm(settings)
    monkeypatch.setenv(KEY_VARIABLE, llama_server.KEY)
    lvlm = load_lvlm(settings)
    with pytest.raises(OrmotError, match="cannot be reached"):
        lvlm.verify([RED], QUESTIONS)

    with llama_server.serve(port):
        # One picture throughout, because the server takes long to encode each.
        [[is_red, is_blue]] = lvlm.verify([RED], QUESTIONS)
        assert is_red > is_blue + 1
        assert "red" in lvlm.write([RED], "What colour is it?", max_tokens=8).lower()
        [boxes] = lvlm.ground([RED], "a man in a hat")
        assert boxes.shape == (0, 4)
        with pytest.raises(OrmotError, match="refused the key"):
            stranger.verify([RED], QUESTIONS)

    with pytest.raises(OrmotError, match="cannot be reached"):
        lvlm.verify([RED], QUESTIONS)
