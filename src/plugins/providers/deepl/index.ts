import {
  type ConnectOptions,
  type Provider,
  ProviderError,
  type ProviderPlugin,
  type RequestItem,
  type TranslationRequest,
} from '../../../runtime/contracts/index.js'
import { listAt, numberAt, ProviderApi, textAt } from '../../http/index.js'
import { accountOf } from '../account.js'
import { unusable } from '../common/reply-strings.js'
import { type Fields, requestOptions, withOptions } from '../common/request-options.js'
import { sourceCode, targetCode } from './languages.js'
import { KEPT_TAG, type Marked, mark, unmark } from './markup.js'

const MAX_BODY_BYTES = 128 * 1024
const MAX_TEXTS = 50
const MAX_CONTEXT_LENGTH = 4000
const RESERVED = ['text', 'source_lang', 'target_lang', 'tag_handling', 'ignore_tags']

interface Entry extends RequestItem, Marked {
  translation?: string
}

/** DeepL takes one context for all the texts of a call, so texts with different contexts go in different calls. */
function callsOf(entries: readonly Entry[]): Entry[][] {
  const calls: Entry[][] = []

  for (const entry of entries) {
    const call = calls.find((others) => others[0]?.context === entry.context && others.length < MAX_TEXTS)
    if (call) call.push(entry)
    else calls.push([entry])
  }
  return calls
}

function bodyOf(request: TranslationRequest, call: readonly Entry[], options: Fields): string {
  const hints = new Set([
    textAt(options, 'context'),
    ...call.flatMap(({ context, note }) => [context, note]),
    request.background,
  ])
  const context = [...hints].filter(Boolean).join('\n').slice(0, MAX_CONTEXT_LENGTH)
  const fields = {
    text: call.map(({ xml }) => xml),
    source_lang: sourceCode(request.sourceLocale),
    target_lang: targetCode(request.locale),
    tag_handling: 'xml',
    // The first version is still the default of older accounts. Only it works with the fastest models.
    tag_handling_version: options.model_type === 'latency_optimized' ? 'v1' : 'v2',
    ignore_tags: [KEPT_TAG],
    // Otherwise DeepL may take a tag or a line break for the end of a sentence.
    outline_detection: false,
    split_sentences: 'nonewlines',
    preserve_formatting: true,
    show_billed_characters: true,
  }

  const body = JSON.stringify(withOptions(fields, { ...options, context: context || null }))
  if (Buffer.byteLength(body) <= MAX_BODY_BYTES) return body

  throw new ProviderError('PROVIDER_REQUEST_TOO_LARGE', 'DeepL takes at most 128 KiB in a request.', {
    hint: 'Split the text, or use another model.',
  })
}

function connect(connection: ConnectOptions): Provider {
  if (connection.model !== '') {
    throw new ProviderError('PROVIDER_CONFIG', `DeepL has no model named "${connection.model}".`, {
      hint: 'Write `model: deepl`, and choose with `model_type` under `providers.deepl.options`.',
    })
  }

  const options = requestOptions(connection, RESERVED)
  const api = new ProviderApi(accountOf(connection), connection.env)
  /** When one of a request's calls fails, its next attempt does not pay for the earlier ones again. */
  const unfinished = new WeakMap<TranslationRequest, { entries: Entry[]; characters: number }>()

  return {
    ...api.connection,

    async translate(request, signal) {
      const work = unfinished.get(request) ?? {
        entries: request.items.map((item): Entry => ({ ...item, ...mark(item) })),
        characters: 0,
      }
      unfinished.set(request, work)

      const calls = callsOf(work.entries.filter(({ translation }) => translation === undefined))
      const bodies = calls.map((call) => ({ call, body: bodyOf(request, call, options) }))

      for (const { call, body } of bodies) {
        const { json } = await api.post('/translate', { body, headers: { 'content-type': 'application/json' }, signal })
        const results = listAt(json, 'translations')

        call.forEach((entry, index) => {
          const xml = results.length === call.length ? textAt(results[index], 'text') : undefined
          entry.translation = xml && unmark(xml, entry.kept)
          work.characters += numberAt(results[index], 'billed_characters') ?? [...entry.text].length
        })
      }

      unfinished.delete(request)
      const strings = work.entries.map(({ translation }) => translation)
      const usage = { inputTokens: 0, outputTokens: 0, characters: work.characters }

      if (strings.every((text) => text !== undefined)) return { strings, usage }
      return { ...unusable('malformed', 'DeepL left out a text or broke its markup'), usage }
    },
  }
}

export const deepl: ProviderPlugin = { connect }
