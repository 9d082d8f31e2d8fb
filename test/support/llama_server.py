"""A real llama.cpp server on loopback, serving the cached SmolVLM weights converted to GGUF."""

import json
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import gguf
import httpx
from safetensors.torch import load_file
from support.lvlm import SMALLEST

from ormot_ros.models.hub import fetch

KEY = "key-for-the-test-server"


def _convert(folder):
    """Write text.gguf and vision.gguf."""
    source = fetch(SMALLEST)
    config = json.loads((source / "config.json").read_text())
    weights = load_file(source / "model.safetensors")

    writer = gguf.GGUFWriter(folder / "text.gguf", "llama")
    _describe_text(writer, config["text_config"])
    _describe_tokenizer(writer, source)
    names = gguf.get_tensor_name_map(
        gguf.MODEL_ARCH.LLAMA, config["text_config"]["num_hidden_layers"]
    )
    text = {
        name.replace(".text_model", ""): _pair_rotary_halves(name, weight, config["text_config"])
        for name, weight in weights.items()
        if not _is_vision(name)
    }
    _write(writer, names, text)

    writer = gguf.GGUFWriter(folder / "vision.gguf", "clip")
    _describe_vision(writer, config)
    names = gguf.get_tensor_name_map(
        gguf.MODEL_ARCH.MMPROJ, config["vision_config"]["num_hidden_layers"]
    )
    _write(writer, names, {name: weight for name, weight in weights.items() if _is_vision(name)})


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


@contextmanager
def serve(port):
    """Convert the weights, which take a gigabyte, and serve them until the block ends."""
    command = ["llama-server", "--model", "text.gguf", "--mmproj", "vision.gguf", "--offline"]
    command += ["--host", "127.0.0.1", "--port", str(port), "--api-key", KEY, "--no-warmup"]
    command += ["--ctx-size", "2048", "--parallel", "1", "--flash-attn", "off", "--poll", "0"]
    with TemporaryDirectory() as folder:
        _convert(Path(folder))
        with subprocess.Popen(command, cwd=folder) as server:
            try:
                while not _is_ready(port):
                    assert server.poll() is None, "llama-server stopped; see its output"
                    time.sleep(0.1)
                yield
            finally:
                server.kill()


def _is_ready(port):
    try:
        return httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success
    except httpx.TransportError:
        return False


def _is_vision(name):
    return name.startswith(("model.vision_model", "model.connector"))


def _pair_rotary_halves(name, weight, text):
    """transformers rotates the two halves of a head together; llama.cpp rotates neighbours."""
    if not name.endswith(("q_proj.weight", "k_proj.weight")):
        return weight
    halves = weight.unflatten(0, (-1, 2, text["head_dim"] // 2))
    return halves.transpose(1, 2).reshape(weight.shape)


def _describe_text(writer, text):
    writer.add_context_length(text["max_position_embeddings"])
    writer.add_embedding_length(text["hidden_size"])
    writer.add_feed_forward_length(text["intermediate_size"])
    writer.add_block_count(text["num_hidden_layers"])
    writer.add_head_count(text["num_attention_heads"])
    writer.add_head_count_kv(text["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(text["rms_norm_eps"])
    writer.add_rope_freq_base(text["rope_theta"])


def _describe_tokenizer(writer, source):
    tokenizer = json.loads((source / "tokenizer.json").read_text(encoding="utf-8"))
    controls = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    ids = tokenizer["model"]["vocab"] | controls
    tokens = sorted(ids, key=ids.get)
    kinds = gguf.TokenType
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.CONTROL if word in controls else kinds.NORMAL for word in tokens])
    writer.add_token_merges([" ".join(pair) for pair in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(ids["<|im_start|>"])
    writer.add_eos_token_id(ids["<end_of_utterance>"])
    writer.add_add_bos_token(False)
    template = json.loads((source / "chat_template.json").read_text())
    writer.add_chat_template(template["chat_template"])


def _describe_vision(writer, config):
    vision = config["vision_config"]
    writer.add_clip_has_vision_encoder(True)
    writer.add_clip_projector_type(gguf.VisionProjectorType.IDEFICS3)
    writer.add_vision_projection_dim(config["text_config"]["hidden_size"])
    writer.add_vision_projector_scale_factor(config["scale_factor"])
    writer.add_vision_image_size(vision["image_size"])
    # At the checkpoint's own 2048, the server would cut every crop into as many as 17 images.
    writer.add_vision_preproc_image_size(vision["image_size"])
    writer.add_vision_patch_size(vision["patch_size"])
    writer.add_vision_embedding_length(vision["hidden_size"])
    writer.add_vision_feed_forward_length(vision["intermediate_size"])
    writer.add_vision_block_count(vision["num_hidden_layers"])
    writer.add_vision_head_count(vision["num_attention_heads"])
    writer.add_vision_attention_layernorm_eps(vision["layer_norm_eps"])
    writer.add_vision_use_gelu(True)
    writer.add_vision_image_mean([0.5] * 3)
    writer.add_vision_image_std([0.5] * 3)


def _write(writer, names, weights):
    for name, weight in weights.items():
        # conda-forge's build uses nothing newer than SSE3, on which half precision is slow.
        values = weight.float().contiguous().numpy()
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight", ".bias")), values)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
