"""The client against a scripted server on loopback, for what a real one will not do on cue."""

import base64
import json
import logging
import subprocess
import sys
import threading
import traceback
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np
import pytest
from support.lvlm import RED, noise, settings_for

from ormot_ros.errors import OrmotError
from ormot_ros.models.lvlm.client import KEY_VARIABLE
from ormot_ros.models.lvlm.loading import load_lvlm

KEY = "top/secret-123"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], body))
        status, reply = self.server.reply(body)
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write((reply if isinstance(reply, str) else json.dumps(reply)).encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, KEY)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests = []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def client(server, reply, model="model", **changes):
    server.reply = reply if callable(reply) else lambda _: reply
    return load_lvlm(settings_for(model, server=server.url, **changes))


def said(text, top=None):
    listed = [{"token": token, "logprob": logprob} for token, logprob in (top or {}).items()]
    logprobs = {"content": [{"top_logprobs": listed}]} if top else None
    return 200, {"choices": [{"message": {"content": text}, "logprobs": logprobs}]}


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((401, f"bad key {KEY[:-2]}**"), "refused the key"),
        ((500, f"no\ngood: {KEY}"), r"HTTP 500: no good: \[key\]"),
        ((400, KEY.replace("/", r"\/")), r"HTTP 400: \[key\]"),
        ((404, "no such model"), "check lvlm.server and lvlm.model"),
        ((307, ""), "HTTP 307"),
        ((200, f"<html>{KEY}"), "not answer with a chat completion"),
        ((200, {"choices": []}), "not answer with a chat completion"),
        ((200, {"choices": [None]}), "not answer with a chat completion"),
        (said("Yes"), "no logprobs"),
        (said("<think>", {"<think>": 0.0}), "neither Yes nor No"),
    ],
)
def test_a_fault_is_one_line_without_the_key(server, reply, cause, caplog):
    caplog.set_level(logging.DEBUG)
    with pytest.raises(OrmotError, match=cause) as raised:
        client(server, reply).verify([RED], ["Is it?"])
    assert "\n" not in str(raised.value)
    assert "secret" not in "".join(traceback.format_exception(raised.value)) + caplog.text
    assert [request[:2] for request in server.requests] == [
        ("/v1/chat/completions", f"Bearer {KEY}")
    ]


@pytest.mark.parametrize(
    "url",
    [
        "http://me:secret@127.0.0.1:{port}/v1",
        "http://127.0.0.1:{port}/v1?key=secret",
        "127.0.0.1:{port}/secret",
        "http://127.0.0.1:secret",
    ],
)
def test_an_unusable_url_is_refused_unquoted(server, url):
    with pytest.raises(OrmotError, match=r"lvlm\.server must") as raised:
        load_lvlm(settings_for("model", server=url.format(port=server.server_port)))
    assert "secret" not in str(raised.value)


def test_a_key_that_no_header_can_hold_is_refused_unquoted(server, monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, "top\nsecret")
    with pytest.raises(OrmotError, match=KEY_VARIABLE) as raised:
        client(server, said(""))
    assert "secret" not in str(raised.value)


def test_a_hung_server_times_out_and_is_used_again_when_it_wakes(server):
    awake = threading.Event()
    lvlm = client(server, lambda _: awake.wait() and said("Hello"), timeout_s=1, batch=2)
    try:
        with pytest.raises(OrmotError, match="no answer in 1 s"):
            lvlm.verify([RED], ["Is it?"] * 40)
    finally:
        awake.set()
    assert len(server.requests) <= 4
    assert lvlm.write([RED], "Who?", max_tokens=4) == "Hello"


def test_requests_run_together_and_come_back_in_order(server):
    together = threading.Barrier(3, timeout=15)

    def reply(body):
        together.wait()
        number = int(body["messages"][0]["content"][-1]["text"][0])
        return said("Yes", {"Yes": -1.0, " No": -1.0 - number})

    log_odds = client(server, reply, batch=3).verify([RED, RED], ["1?", "2?", "3?"])
    np.testing.assert_allclose(log_odds, [[1, 2, 3]] * 2)


def test_an_unlisted_word_counts_as_the_least_likely_listed(server):
    lvlm = client(server, said("No", {"No": -0.5, "Nope": -9.5}))
    assert lvlm.verify([RED], ["Is it?"]).tolist() == [[-9]]


def test_qwen25_is_sent_the_size_that_its_pixels_are_read_in(server):
    answer = said('{"bbox_2d": [287, 182, 574, 546]}')
    lvlm = client(server, answer, "qwen2.5vl:7b", min_image_tokens=1024)
    boxes = lvlm.ground([noise(480, 752)], "a man")
    picture = server.requests[0][2]["messages"][0]["content"][0]["image_url"]["url"]
    jpeg = np.frombuffer(base64.b64decode(picture.partition(",")[2]), np.uint8)
    assert cv2.imdecode(jpeg, cv2.IMREAD_COLOR).shape == (728, 1148, 3)
    np.testing.assert_allclose(boxes, [[[188, 120, 376, 360]]])


def test_qwen35_is_told_not_to_think_and_an_answer_of_only_thoughts_is_reported(server):
    with pytest.raises(OrmotError, match="without text"):
        client(server, said(None), "Qwen/Qwen3.5-4B").ground([RED], "a man")
    assert server.requests[0][2]["chat_template_kwargs"] == {"enable_thinking": False}


def test_vision_features_are_refused(server):
    with pytest.raises(OrmotError, match=r"appearance\.encoder"):
        client(server, said("")).embed([RED])


def test_a_client_does_not_import_torch(server):
    script = (
        "import sys; from ormot_ros.settings import Settings; "
        "from ormot_ros.models.lvlm.loading import download_lvlm, load_lvlm; "
        f"settings = Settings().changed({{'lvlm.server': '{server.url}'}}); "
        "download_lvlm(settings); load_lvlm(settings); sys.exit('torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("text", ["", " \n"])
def test_an_empty_reply_is_a_failure_and_not_nobody(server, text):
    with pytest.raises(OrmotError, match="without text"):
        client(server, said(text), "qwen3-vl:4b").ground([RED], "a man")


def test_ollama_is_told_not_to_think_in_its_own_way(server):
    def ollama(body):
        if body.get("reasoning_effort") == "none":
            return said("A man.")
        return 200, {"choices": [{"message": {"content": "", "reasoning": "Let me see"}}]}

    lvlm = client(server, ollama, "qwen3.5:4b")
    assert [lvlm.write([RED], "Who?", max_tokens=4) for _ in range(2)] == ["A man."] * 2
    assert len(server.requests) == 3


def test_vllm_is_told_to_apply_no_repetition_penalty(server):
    client(server, said("[]"), "Qwen/Qwen2.5-VL-7B-Instruct").ground([RED], "a man")
    assert server.requests[0][2]["repetition_penalty"] == 1.0


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_server_is_asked_again_and_then_reported(server, status, monkeypatch):
    monkeypatch.setattr("ormot_ros.models.lvlm.client._PAUSES_S", (0, 0))
    replies = iter([(status, "busy")] * 2 + [said("A man.")] + [(status, "busy")] * 3)
    lvlm = client(server, lambda _: next(replies))
    assert lvlm.write([RED], "Who?", max_tokens=4) == "A man."
    with pytest.raises(OrmotError, match=f"is busy or still loading .HTTP {status}"):
        lvlm.write([RED], "Who?", max_tokens=4)
