"""Transcribes recordings with one of the peers, and writes each as NAME.json, in the shape of Dragoman's export."""

import argparse
import json
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("tool", choices=["faster-whisper", "faster-whisper-defaults", "whisper.cpp"])
parser.add_argument("--weights", required=True, help="the folder that convert.py wrote")
parser.add_argument("--threads", required=True, type=int)
parser.add_argument("--output", required=True, type=Path)
parser.add_argument("--words", action="store_true", help="also time each word, which takes longer")
parser.add_argument("--recording", nargs=2, action="append", metavar=("PATH", "LANGUAGE"))
options = parser.parse_args()


def word(text, start_ms, end_ms):
    return {"text": text, "startMs": start_ms, "endMs": end_ms}


def whisper_cpp():
    from pywhispercpp.model import Model

    # whisper-cli searches five beams by default, while the binding is greedy.
    search = {"params_sampling_strategy": 1, "beam_search": {"beam_size": 5, "patience": -1}}
    model = Model(f"{options.weights}/ggml.bin", n_threads=options.threads, print_progress=False, **search)
    by_word = {"token_timestamps": True, "max_len": 1, "split_on_word": True} if options.words else {}

    # By default it takes all speech for English, so it is told the language.
    def transcribe(path, language):
        return [
            {"text": part.text, "words": [word(part.text, 10 * part.t0, 10 * part.t1)] if by_word else []}
            for part in model.transcribe(path, language=language, **by_word)
        ]

    return transcribe


def faster_whisper(precision, **settings):
    from ctranslate2 import set_random_seed
    from faster_whisper import WhisperModel

    set_random_seed(1)
    folder = f"{options.weights}/ctranslate2"
    model = WhisperModel(folder, device="cpu", cpu_threads=options.threads, compute_type=precision)

    def transcribe(path, _language):
        segments, _ = model.transcribe(path, word_timestamps=options.words, **settings)
        return [
            {"text": part.text, "words": [word(each.word, 1000 * each.start, 1000 * each.end) for each in part.words or []]}
            for part in segments
        ]

    return transcribe


if options.tool == "whisper.cpp":
    transcribe = whisper_cpp()
elif options.tool == "faster-whisper":
    transcribe = faster_whisper("int8", beam_size=1, vad_filter=True)
else:
    transcribe = faster_whisper("default")

for path, language in options.recording:
    (options.output / f"{Path(path).stem}.json").write_text(json.dumps({"turns": transcribe(path, language)}))
