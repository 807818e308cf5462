// Synthetic sound for tests, as 16 kHz mono samples, and the measure of how well it was transcribed.
import { execaSync } from 'execa'
import { distance } from 'fastest-levenshtein'
import { SAMPLE_RATE } from '../../src/runtime/contracts/index.js'

/** Each takes about four seconds to say. In espeak-ng's voice, whisper/base gets nearly every word; tiny does not. */
export const SENTENCES = [
  'Good morning, and thank you for coming out in such cold weather.',
  'Today I want to tell you how our town built its first public library.',
  'Volunteers spent the whole summer painting walls and carrying boxes.',
  'If anything is left over, it will taste even better tomorrow.',
  'Drivers should take extra care on bridges and in the mountains.',
  'However, several customers complained that their orders arrived late.',
  'The octopus is among the strangest animals in the ocean.',
  'The train was already moving when she reached the platform.',
  'Connect the computer to a power supply and close every open program.',
  'My first suggestion is to get up at the same time every day.',
  'The city has announced a plan to repair the main bridge over the river.',
  'Saving money is easier when you do not have to think about it.',
  'Is there anything else that I can help you with today?',
  'This is why a good translator needs more than a dictionary.',
  'Next week we will visit a school where the students grow their own lunch.',
  'Thank you very much for listening, and good night.',
]

const RAW_SAMPLES = ['-f', 's16le', '-ac', '1', '-ar', String(SAMPLE_RATE)]

function run(program: string, args: string[], input: string | Uint8Array) {
  return execaSync(program, args, { input, encoding: 'buffer', stripFinalNewline: false, maxBuffer: 2 ** 30 }).stdout
}

/** Needs espeak-ng and ffmpeg. The speech begins and ends with the samples, with no silence around it. */
export function speak(text: string, { voice = 'en-us', wordsPerMinute = 150 } = {}): Int16Array {
  const wav = run('espeak-ng', ['-z', '-v', voice, '-s', String(wordsPerMinute), '--stdout'], text)
  return new Int16Array(Uint8Array.from(run('ffmpeg', ['-i', '-', ...RAW_SAMPLES, '-'], wav)).buffer)
}

/** The sentences with a pause after each, and the seconds at which each starts and ends. */
export function narrate(sentences: readonly string[], pauseSeconds = 0.7) {
  const spoken = sentences.map((text) => speak(text))
  let next = 0

  const times = spoken.map(({ length }) => {
    const time = { start: next, end: next + length / SAMPLE_RATE }
    next = time.end + pauseSeconds
    return time
  })

  return { samples: concatenate(...spoken.flatMap((sentence) => [sentence, silence(pauseSeconds)])), times }
}

/** Sound from a function of time in seconds, which returns -1 to 1. */
export function synthesise(seconds: number, wave: (time: number) => number): Int16Array {
  const samples = new Int16Array(Math.round(seconds * SAMPLE_RATE))
  return samples.map((_, index) => Math.round(32_767 * wave(index / SAMPLE_RATE)))
}

export function silence(seconds: number): Int16Array {
  return new Int16Array(Math.round(seconds * SAMPLE_RATE))
}

export function tone(seconds: number, hertz = 440): Int16Array {
  return synthesise(seconds, (time) => 0.3 * Math.sin(2 * Math.PI * hertz * time))
}

/** A melody of plucked notes over a bass line. */
export function tune(seconds: number): Int16Array {
  const semitones = [0, 4, 7, 12, 9, 5, 2, 7]
  const pluck = (time: number, notesASecond: number, lowestHertz: number) => {
    const hertz = lowestHertz * 2 ** (semitones[Math.floor(time * notesASecond) % semitones.length]! / 12)
    const wave = [1, 2, 3].reduce(
      (total, harmonic) => total + Math.sin(2 * Math.PI * harmonic * hertz * time) / harmonic,
      0,
    )
    return wave * Math.exp(-3 * ((time * notesASecond) % 1))
  }

  return synthesise(seconds, (time) => 0.15 * (pluck(time, 4, 330) + pluck(time, 1, 110)))
}

/** White noise, the same on every call. */
export function noise(seconds: number, amplitude = 0.003): Int16Array {
  let state = 1

  return synthesise(seconds, () => {
    state = (state * 48_271) % 2_147_483_647
    return amplitude * (state / 2 ** 30 - 1)
  })
}

export function concatenate(...parts: Int16Array[]): Int16Array {
  return new Int16Array(Uint8Array.from(Buffer.concat(parts.map(bytesOf))).buffer)
}

export function scaled(samples: Int16Array, gain: number): Int16Array {
  return samples.map((sample) => Math.round(gain * sample))
}

/** All of the parts at once. */
export function overlay(...parts: Int16Array[]): Int16Array {
  const samples = new Int16Array(Math.max(...parts.map(({ length }) => length)))
  return samples.map((_, index) => parts.reduce((total, part) => total + (part[index] ?? 0), 0))
}

/** Shorter channels end in silence. */
export function interleave(...channels: Int16Array[]): Int16Array {
  const samples = new Int16Array(channels.length * Math.max(...channels.map(({ length }) => length)))
  return samples.map((_, index) => channels[index % channels.length]![Math.floor(index / channels.length)] ?? 0)
}

/** The gain with which a part is found in a mix that begins with it. */
export function amountOf(part: Int16Array, mix: Int16Array): number {
  const productWith = (other: Int16Array) =>
    part.reduce((total, sample, index) => total + sample * (other[index] ?? 0), 0)
  return productWith(mix) / productWith(part)
}

/** Writes the samples in the format that the path's extension names, such as .wav or .mp3. */
export function writeAudio(path: string, samples: Int16Array): void {
  run('ffmpeg', ['-y', ...RAW_SAMPLES, '-i', '-', path], bytesOf(samples))
}

function bytesOf(samples: Int16Array) {
  return new Uint8Array(samples.buffer, samples.byteOffset, samples.byteLength)
}

/** Words changed, added or dropped, for each word of the reference. Case and punctuation do not count. */
export function wordErrorRate(reference: string, transcript: string): number {
  const wordsOf = (text: string) => text.toLowerCase().match(/[\p{L}\p{M}\p{N}']+/gu) ?? []
  return wordDistance(wordsOf(reference), wordsOf(transcript)) / wordsOf(reference).length
}

/** Words changed, added or dropped. */
export function wordDistance(expected: readonly string[], found: readonly string[]): number {
  // One character stands for each distinct word, so that the distance between strings counts words.
  const letters = new Map<string, string>()
  const spell = (words: readonly string[]) =>
    words.map((word) => letters.get(word) ?? letters.set(word, String.fromCharCode(letters.size)).get(word)).join('')

  return distance(spell(expected), spell(found))
}
