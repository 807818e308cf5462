"""Transcribes a 16 kHz WAV with one of the peers, and prints the text.

usage: peer.py whisper.cpp|faster-whisper default|fastest CONVERTED_FOLDER AUDIO THREADS
"""

import sys

peer, settings, folder, audio, threads = sys.argv[1:]
fastest = settings == "fastest"

if peer == "whisper.cpp":
    from pywhispercpp.model import Model

    # whisper-cli searches five beams by default, while the binding is greedy.
    search = {} if fastest else {"params_sampling_strategy": 1, "beam_search": {"beam_size": 5, "patience": -1}}
    model = Model(f"{folder}/ggml.bin", n_threads=int(threads), print_progress=False, **search)
    segments = model.transcribe(audio, language="en")
else:
    from faster_whisper import WhisperModel

    precision = "int8" if fastest else "default"
    model = WhisperModel(f"{folder}/ctranslate2", device="cpu", cpu_threads=int(threads), compute_type=precision)
    segments, _ = model.transcribe(audio, language="en", **({"beam_size": 1, "vad_filter": True} if fastest else {}))

print(" ".join(segment.text.strip() for segment in segments))
