"""Converts an openai/whisper-* folder to the formats of whisper.cpp and faster-whisper.

usage: convert.py MODEL_FOLDER OUTPUT_FOLDER
The peers' own converters need PyTorch, which is far larger than everything else here.
"""

import json
import shutil
import struct
import sys
from pathlib import Path

import numpy
from ctranslate2.specs import WhisperSpec
from faster_whisper.feature_extractor import FeatureExtractor
from safetensors.numpy import load_file

source, output = map(Path, sys.argv[1:])
config, generation, tokenizer = (
    json.loads((source / f"{name}.json").read_text(encoding="utf-8"))
    for name in ("config", "generation_config", "tokenizer")
)
weights = {name.removeprefix("model."): value for name, value in load_file(source / "model.safetensors").items()}
token_ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
tokens = sorted(token_ids, key=token_ids.get)

GGML_MAGIC = 0x67676D6C
GGML_HEADER = """vocab_size max_source_positions d_model encoder_attention_heads encoder_layers
    max_target_positions d_model decoder_attention_heads decoder_layers num_mel_bins""".split()
GGML_NAMES = {
    "layers": "blocks",
    "self_attn_layer_norm": "attn_ln",
    "encoder_attn_layer_norm": "cross_attn_ln",
    "final_layer_norm": "mlp_ln",
    "self_attn": "attn",
    "encoder_attn": "cross_attn",
    "q_proj": "query",
    "k_proj": "key",
    "v_proj": "value",
    "out_proj": "out",
    "fc1": "mlp.0",
    "fc2": "mlp.2",
    "encoder.layer_norm": "encoder.ln_post",
    "decoder.layer_norm": "decoder.ln",
    "embed_positions.weight": "positional_embedding",
    "embed_tokens": "token_embedding",
}


def integers(*values):
    return struct.pack(f"<{len(values)}i", *values)


def write_ggml(file):
    """Half precision, as in the models that whisper.cpp downloads."""
    filters = FeatureExtractor.get_mel_filters(16000, 400, config["num_mel_bins"]).astype("f4")
    file.write(integers(GGML_MAGIC, *(config[key] for key in GGML_HEADER), 1, *filters.shape) + filters.tobytes())

    printable = [*range(33, 127), *range(161, 173), *range(174, 256)]
    others = [byte for byte in range(256) if byte not in printable]
    byte_of = {chr(byte): byte for byte in printable} | {chr(256 + index): byte for index, byte in enumerate(others)}
    words = tokens[: generation["eos_token_id"]]
    file.write(integers(len(words)))
    for word in words:
        file.write(integers(len(word)) + bytes(byte_of[letter] for letter in word))

    for name, value in weights.items():
        for old, new in GGML_NAMES.items():
            name = name.replace(old, new)

        is_half = value.ndim > 1 and "positional" not in name
        shape = (*value.shape, 1) if "conv" in name and value.ndim == 1 else value.shape
        file.write(integers(len(shape), len(name), is_half, *reversed(shape)) + name.encode())
        file.write(value.astype("f2" if is_half else "f4").tobytes())


def set_linear(spec, *names):
    matrices = [weights[f"{name}.weight"] for name in names]
    biases = [weights.get(f"{name}.bias", numpy.zeros(len(matrices[0]), matrices[0].dtype)) for name in names]
    spec.weight, spec.bias = numpy.concatenate(matrices), numpy.concatenate(biases)


def set_norm(spec, name):
    spec.gamma, spec.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]


def set_attention(spec, name, *fused_projections):
    set_norm(spec.layer_norm, f"{name}_layer_norm")
    for linear, projections in zip(spec.linear, fused_projections):
        set_linear(linear, *(f"{name}.{projection}_proj" for projection in projections))


def write_ctranslate2(folder):
    """Half precision too. faster-whisper quantises it as it loads."""
    heads = config["encoder_attention_heads"]
    spec = WhisperSpec(config["encoder_layers"], heads, config["decoder_layers"], heads)
    set_linear(spec.encoder.conv1, "encoder.conv1")
    set_linear(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = weights["decoder.embed_tokens.weight"]

    for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.position_encodings.encodings = weights[f"{side}.embed_positions.weight"]
        set_norm(stack.layer_norm, f"{side}.layer_norm")

        for index, layer in enumerate(stack.layer):
            name = f"{side}.layers.{index}"
            set_attention(layer.self_attention, f"{name}.self_attn", ["q", "k", "v"], ["out"])
            if side == "decoder":
                set_attention(layer.attention, f"{name}.encoder_attn", ["q"], ["k", "v"], ["out"])
            set_norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
            set_linear(layer.ffn.linear_0, f"{name}.fc1")
            set_linear(layer.ffn.linear_1, f"{name}.fc2")

    spec.register_vocabulary(tokens)
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.validate()
    spec.optimize(quantization="float16")

    folder.mkdir(exist_ok=True)
    spec.save(str(folder))
    shutil.copy(source / "tokenizer.json", folder)
    (folder / "preprocessor_config.json").write_text(json.dumps({"feature_size": config["num_mel_bins"]}))


output.mkdir(parents=True, exist_ok=True)
with open(output / "ggml.bin", "wb") as ggml:
    write_ggml(ggml)
write_ctranslate2(output / "ctranslate2")
