"""Reads a script aloud with Piper voices, a paragraph each in turn, with ordinary pauses.

usage: speak.py SCRIPT OUTPUT.wav VOICE.onnx...
Prints each sentence with its start and end, as JSON.
"""

import json
import random
import re
import sys
import wave

from piper import PiperVoice, SynthesisConfig

RATE = 22050

script, output, *voice_files = sys.argv[1:]
voices = [PiperVoice.load(file) for file in voice_files]
chance = random.Random(1)
sentences = []

with open(script, encoding="utf-8") as text, wave.open(output, "wb") as audio:
    audio.setparams((1, 2, RATE, 0, "NONE", ""))

    def pause(shortest, longest):
        audio.writeframes(bytes(2 * int(RATE * chance.uniform(shortest, longest))))

    for index, paragraph in enumerate(text.read().strip().split("\n\n")):
        manner = SynthesisConfig(length_scale=chance.uniform(0.95, 1.15), volume=chance.uniform(0.3, 0.9))

        for sentence in re.split(r"(?<=[.?!]) ", paragraph):
            start = audio.tell() / RATE
            for piece in voices[index % len(voices)].synthesize(sentence, manner):
                audio.writeframes(piece.audio_int16_bytes)
            sentences.append({"text": sentence, "start": start, "end": audio.tell() / RATE})
            pause(0.3, 0.9)

        pause(0.5, 1.5)

json.dump(sentences, sys.stdout)
