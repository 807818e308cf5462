// How each token is spelt. Reading tokenizer.json takes longer than loading the network, and only a prompt needs all of
// it, so the spellings are kept beside the converted graphs.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Tokenizer } from '@huggingface/tokenizers'
import { corruptConversion, readJson, unusableCheckpoint } from './checkpoint.js'

/** One to a line. A byte-level tokenizer spells a line break with another character. */
const SPELLINGS_FILE = 'spellings.txt'

export function readTokenizer(checkpoint: string): Tokenizer {
  const file = readJson<object>(checkpoint, 'tokenizer.json')

  try {
    return new Tokenizer({ ...file, added_tokens: [] }, {})
  } catch (error) {
    throw unusableCheckpoint(checkpoint, `tokenizer.json cannot be read (${(error as Error).message})`)
  }
}

export function readSpellings(checkpoint: string): string[] {
  return readTokenizer(checkpoint).model?.vocab ?? []
}

export function saveSpellings(converted: string, spellings: string[]): void {
  writeFileSync(join(converted, SPELLINGS_FILE), spellings.join('\n'), { flush: true })
}

export function loadSpellings(converted: string): string[] {
  try {
    return readFileSync(join(converted, SPELLINGS_FILE), 'utf8').split('\n')
  } catch (error) {
    throw corruptConversion(converted, error as Error)
  }
}
