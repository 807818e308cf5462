// An OpenAI-compatible provider on loopback, with latency, limits, faults and a ledger of what it billed.
import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'

export interface ChatBody {
  model: string
  messages: { role: string; content: string }[]
  response_format?: { json_schema?: { schema?: { properties?: object } } }
}

export interface Item {
  text: string
  [hint: string]: string
}

export interface Exchange {
  body: ChatBody
  /** The last user message's items; empty when it is not a JSON array. */
  items: Item[]
  texts: string[]
}

/** Strings to answer with, a raw reply, or an HTTP failure. Undefined leaves the answer to the simulator. */
export type Answer =
  | string[]
  | { content: string; finishReason?: string }
  | { status: number; headers?: Record<string, string>; body?: unknown }
  | undefined

export const SIMULATOR_DEFAULTS = {
  firstTokenMs: 0,
  /** Output tokens a second for one request; 0 is instant. */
  tokensPerSecond: 0,
  /** 0 is no limit, for each of these three. */
  rpm: 0,
  tpm: 0,
  slots: 0,
  /** Seconds of allowance that can be spent at once. */
  burst: 2,
  hint: 'retry-after' as 'retry-after' | 'openai' | 'together' | 'none',
  /** The share of requests with each fault. */
  errors: 0,
  resets: 0,
  malformed: 0,
  mangled: 0,
  /** A string that holds this always comes back empty. */
  poison: '',
  /** Every request after this many gets a 429. */
  outageAfter: Number.POSITIVE_INFINITY,
  key: '',
  seed: 1,
  /** 0 is any free port. */
  port: 0,
  /** Drafts the reply to a prompt of another tool's kind. Its tokens count against the limits. */
  respond: undefined as ((body: ChatBody) => string) | undefined,
  /** Sees each admitted request. It may wait, which makes it a barrier. */
  answer: undefined as ((exchange: Exchange) => Answer | Promise<Answer>) | undefined,
}

export type SimulatorOptions = typeof SIMULATOR_DEFAULTS
export type Simulator = Awaited<ReturnType<typeof startSimulator>>

const SYNTAX_OR_WORD = /`[^`]*`|<[^<>]*>|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}|[^\s`<{]+/g
const ORDINARY_WORD = /^[("'“]?[a-z]+(['’-][a-z]+)*[)"'”.,:;!?…]*$/i
const VARIABLE = /%\(\w+\)[\d.]*[a-z]|%\{\w+\}|\{\{?\w+\}\}?|%\d*\$?[sd]|<\/?\w+\/?>/

const LATIN_LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ'
/** The first of 52 letters in a row, in each language's script. */
const FIRST_LETTERS = { Japanese: 'あ', Chinese: '一', Korean: '가', Arabic: 'ٹ', Russian: 'А', Ukrainian: 'А' }

export type OtherScriptLanguage = keyof typeof FIRST_LETTERS

function changeWords(text: string, change: (word: string) => string) {
  return text.replace(SYNTAX_OR_WORD, (token) => (ORDINARY_WORD.test(token) ? change(token) : token))
}

/** The simulator's "translation" into most languages: accents on the vowels of ordinary words. */
export function accent(text: string) {
  return changeWords(text, (word) => word.replace(/[aeiou]/gi, '$&\u0301').normalize())
}

/** Its "translation" into a language of another script: ordinary words, letter for letter. */
export function respell(text: string, language: OtherScriptLanguage) {
  const first = FIRST_LETTERS[language].charCodeAt(0)
  const inScript = (letter: string) => String.fromCharCode(first + LATIN_LETTERS.indexOf(letter))

  return changeWords(text, (word) => word.replace(/[a-z]/gi, inScript))
}

/** Takes back what `respell` did. */
export function inLatinLetters(text: string) {
  const starts = Object.values(FIRST_LETTERS).map((first) => first.charCodeAt(0))
  const latinOf = (letter: string) => starts.map((first) => LATIN_LETTERS[letter.charCodeAt(0) - first]).find(Boolean)

  return text.replace(/\P{ASCII}/gu, (letter) => latinOf(letter) ?? letter)
}

/** What the simulator answers for a text of this request. The system message's first line names the language. */
export function simulatedTranslation(text: string, { messages: [first] }: ChatBody) {
  const [task = ''] = first?.role === 'system' ? first.content.split('\n') : []
  const language = task.match(new RegExp(Object.keys(FIRST_LETTERS).join('|'), 'g'))?.at(-1)

  return language ? respell(text, language as OtherScriptLanguage) : accent(text)
}

export function seededRandom(seed: number) {
  let state = (seed * 2_654_435_761) >>> 0
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0
    return state / 2 ** 32
  }
}

const tokensIn = (text: string) => Math.ceil(text.length / 4)

/** Refills evenly. A cost larger than the burst passes when the allowance is whole. */
function refillingAllowance(perMinute: () => number, burstSeconds: () => number) {
  let level = Number.POSITIVE_INFINITY
  let updatedAt = performance.now()

  return {
    left: () => Math.max(0, Math.floor(level)),
    spend(cost: number) {
      level -= cost
    },
    waitMs(cost: number) {
      const perMs = perMinute() / 60_000
      if (perMs === 0) return 0

      const capacity = Math.max(1, perMs * 1000 * burstSeconds())
      level = Math.min(capacity, level + (performance.now() - updatedAt) * perMs)
      updatedAt = performance.now()
      return Math.max(0, (Math.min(cost, capacity) - level) / perMs)
    },
  }
}

function exchangeOf(body: ChatBody): Exchange {
  let items: Item[] = []
  try {
    const sent: (string | Item)[] = JSON.parse(body.messages.findLast(({ role }) => role === 'user')!.content)
    items = sent.map((item) => (typeof item === 'string' ? { text: item } : item))
  } catch {
    // Another tool's prompt, which `respond` reads from the body.
  }
  return { body, items, texts: items.map(({ text }) => text) }
}

const emptyLedger = () => ({
  requests: 0,
  /** Admitted requests whose client left before the reply. */
  abandoned: 0,
  throttled: 0,
  faults: 0,
  answered: 0,
  inputTokens: 0,
  outputTokens: 0,
  peakInFlight: 0,
  firstAt: 0,
  lastAt: 0,
  /** The requests that were admitted, whether or not the client stayed for the reply. */
  billed: [] as Exchange[],
})

export async function startSimulator(given: Partial<SimulatorOptions> = {}) {
  const options = { ...SIMULATOR_DEFAULTS, ...given }
  const random = seededRandom(options.seed)
  const requests = refillingAllowance(
    () => options.rpm,
    () => options.burst,
  )
  const tokens = refillingAllowance(
    () => options.tpm,
    () => options.burst,
  )
  const ledger = emptyLedger()
  let inFlight = 0

  function reply(response: ServerResponse, status: number, body: unknown, headers: object = {}) {
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body))
  }

  function limitHeaders(waitMs: number) {
    if (options.hint !== 'openai' || !options.rpm) return {}
    return {
      'x-ratelimit-limit-requests': options.rpm,
      'x-ratelimit-remaining-requests': requests.left(),
      'x-ratelimit-reset-requests': `${Math.ceil(waitMs)}ms`,
    }
  }

  function throttle(response: ServerResponse, waitMs: number) {
    const seconds = Math.ceil(waitMs / 1000)
    const headers = {
      'retry-after': { 'retry-after': seconds },
      openai: { 'retry-after': seconds, 'retry-after-ms': Math.ceil(waitMs), ...limitHeaders(waitMs) },
      together: { 'x-ratelimit-reset': seconds },
      none: {},
    }[options.hint]

    ledger.throttled++
    reply(response, 429, { error: { message: 'Rate limit reached', code: 'rate_limit_exceeded' } }, headers)
  }

  function serialise(body: ChatBody, strings: string[]) {
    const [field] = Object.keys(body.response_format?.json_schema?.schema?.properties ?? {})
    return JSON.stringify(body.response_format ? { [field ?? 'translations']: strings } : strings)
  }

  function ownAnswer({ body, texts }: Exchange) {
    const mangle = random() < options.mangled
    const strings = texts.map((text) =>
      options.poison && text.includes(options.poison)
        ? ''
        : simulatedTranslation(mangle ? text.replace(VARIABLE, '') : text, body),
    )
    const whole = serialise(body, strings)

    if (random() >= options.malformed) return whole
    return random() < 0.5 ? whole.slice(0, whole.length / 2) : serialise(body, strings.slice(1))
  }

  async function complete(request: IncomingMessage, response: ServerResponse) {
    const exchange = exchangeOf((await json(request)) as ChatBody)
    const { body } = exchange
    ledger.requests++
    ledger.firstAt ||= performance.now()
    if (options.key && request.headers.authorization !== `Bearer ${options.key}`) {
      return reply(response, 401, { error: { message: 'Incorrect API key', code: 'invalid_api_key' } })
    }

    const drafted = options.respond?.(body) ?? ownAnswer(exchange)
    const input = tokensIn(
      body.messages.map(({ content }) => content).join('') + JSON.stringify(body.response_format ?? ''),
    )
    const full = options.slots > 0 && inFlight >= options.slots
    if (full || ledger.billed.length >= options.outageAfter) return throttle(response, 1000)

    const waitMs = Math.max(requests.waitMs(1), tokens.waitMs(input + tokensIn(drafted)))
    if (waitMs > 0) return throttle(response, waitMs)
    requests.spend(1)
    tokens.spend(input + tokensIn(drafted))

    const fault = random()
    if (fault < options.errors + options.resets) {
      ledger.faults++
      return fault < options.errors
        ? reply(response, 503, { error: { message: 'Overloaded' } })
        : request.socket.destroy()
    }

    ledger.billed.push(exchange)
    response.on('close', () => response.writableEnded || ledger.abandoned++)
    ledger.peakInFlight = Math.max(ledger.peakInFlight, ++inFlight)
    try {
      await answer(response, exchange, (await options.answer?.(exchange)) ?? { content: drafted }, input)
    } finally {
      inFlight--
    }
  }

  async function answer(response: ServerResponse, exchange: Exchange, given: NonNullable<Answer>, input: number) {
    if ('status' in given) {
      return reply(response, given.status, given.body ?? { error: { message: 'Failed' } }, given.headers)
    }

    const { content, finishReason = 'stop' } = Array.isArray(given)
      ? { content: serialise(exchange.body, given) }
      : given
    const output = tokensIn(content)
    ledger.inputTokens += input
    ledger.outputTokens += output
    await sleep(options.firstTokenMs + (options.tokensPerSecond && (1000 * output) / options.tokensPerSecond))

    ledger.answered++
    ledger.lastAt = performance.now()
    const completion = {
      id: `chatcmpl-${ledger.answered}`,
      object: 'chat.completion',
      created: 0,
      model: exchange.body.model,
      choices: [{ index: 0, message: { role: 'assistant', content }, finish_reason: finishReason }],
      usage: { prompt_tokens: input, completion_tokens: output, total_tokens: input + output },
    }
    reply(response, 200, completion, limitHeaders(0))
  }

  const server = createServer((request, response) => {
    complete(request, response).catch((error) => reply(response, 400, { error: { message: String(error) } }))
  })
  await once(server.listen({ port: options.port, host: '127.0.0.1', backlog: 4096 }), 'listening')
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`

  return {
    url,
    /** Points `--model openai/sim` at this server. */
    env: { OPENAI_BASE_URL: url, OPENAI_API_KEY: options.key || 'sk-simulated-key' },
    /** May be changed while it runs. */
    options,
    ledger,
    /** Every string that was billed, in order of arrival. */
    strings: () => ledger.billed.flatMap(({ texts }) => texts),
    reset: () => void Object.assign(ledger, emptyLedger()),
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  }
}
