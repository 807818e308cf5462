// Runs the real translator against a provider that answers with people's translations.
import type { RequestItem } from '../../src/runtime/contracts/index.js'
import { Doubts } from '../../src/runtime/translator/doubts.js'
import { Meter } from '../../src/runtime/translator/meter.js'
import { type TranslatorParts, UnitTranslator } from '../../src/runtime/translator/unit-translator.js'
import type { Playlist } from './translations.js'

/** One request and its reply. */
export interface Round {
  /** Each stands for one string of the playlist. */
  keys: string[]
  sources: string[]
  replies: string[]
  /** It is the first request for its strings. */
  isFirst: boolean
  /** What it told the model besides the items. */
  hints: string
}

const NO_CHECKPOINTS = { find: async () => new Map(), save: async () => {}, delete: async () => {} }
const UNPACED = { send: (_: unknown, request: () => unknown) => request() } as unknown as TranslatorParts['sender']

const keyOf = ({ text, plural }: Pick<RequestItem, 'text' | 'plural'>) => JSON.stringify([text, plural])

/** `spoil` may change the first reply to each batch. */
export async function play(playlist: Playlist, spoil?: (round: Round) => string[] | undefined) {
  const known = new Map(playlist.messages.flatMap(({ replies }) => replies.map(([own, text]) => [keyOf(own), text])))
  const rounds: Round[] = []
  const meter = new Meter()

  const translator = new UnitTranslator({
    provider: {
      async translate({ items, messages }) {
        const keys = items.map(keyOf)
        const hints = messages.map(({ content }) => /was rejected: (.*)/.exec(content)?.[1] ?? '').join('')
        const sources = items.map(({ text }) => text)
        const round = { keys, sources, replies: keys.map((key) => known.get(key)!), isFirst: hints === '', hints }

        rounds.push(round)
        return { strings: (round.isFirst && spoil?.(round)) || round.replies }
      },
    },
    sender: UNPACED,
    checkpoints: NO_CHECKPOINTS,
    owner: '',
    checks: [],
    doubts: new Doubts(true),
    meter,
    signal: new AbortController().signal,
  })

  const [outcomes = []] = await translator.translate([playlist])
  if (translator.failure) throw translator.failure

  const again = rounds.filter(({ isFirst }) => !isFirst)
  return { outcomes, rounds, askedAgain: new Set(again.flatMap(({ keys }) => keys)), known, keyOf }
}
