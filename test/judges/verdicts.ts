// What a real library makes of people's translations, beside what `check` says of them.
import { join } from 'node:path'
import type { Shown } from './consumers/lookup.js'
import type { Located } from './entries.js'
import { COUNT, type Judge } from './judges.js'
import { COUNTS } from './sentences.js'

export interface Translation {
  source: string
  file: string
  locale: string
}

export interface Verdict extends Located {
  file: string
  /** False for a message that is never shown, or whose source fails when it is called as was guessed. */
  isJudged: boolean
  /** Why the library throws, refuses the file or shows raw syntax. */
  refusal?: string
}

function lookupsOf(judge: Judge, key: string, source: string) {
  const { values, tags, isPlural } = judge.call(source)
  const counts = isPlural || Object.values(values).includes(COUNT) ? COUNTS : [0]

  return counts.map((count) => ({
    key,
    tags,
    count: isPlural ? count : undefined,
    values: Object.fromEntries(Object.entries(values).map(([name, value]) => [name, value === COUNT ? count : value])),
  }))
}

function messagesOf(judge: Judge, { source, file, locale }: Translation) {
  const sources = new Map(source === file ? [] : judge.read(source).map(({ key, text }) => [key, text]))

  return judge.read(file).map((entry) => {
    const english = entry.source ?? sources.get(entry.key)
    const calls = english === undefined || entry.text.trim() === '' ? [] : lookupsOf(judge, entry.key, english)

    return {
      entry: { ...entry, file, source: english },
      inTarget: calls.map((call) => ({ ...call, file, locale })),
      inSource: entry.source === undefined ? calls.map((call) => ({ ...call, file: source, locale: 'en' })) : [],
    }
  })
}

/** A verdict for each message of each file, in their order. */
export async function verdictsOf(judge: Judge, translations: Translation[]): Promise<Verdict[]> {
  const messages = translations.flatMap((translation) => messagesOf(judge, translation))
  const results = (
    await judge.consumer(messages.flatMap(({ inTarget, inSource }) => [...inTarget, ...inSource]))
  ).values()
  const rawIn = (shown: Shown[]) => shown.flatMap(({ text }) => (judge.raw && String(text).match(judge.raw)) ?? [])

  return messages.map(({ entry, inTarget, inSource }) => {
    const target = inTarget.map(() => results.next().value!)
    const source = inSource.map(() => results.next().value!)
    if (target.length === 0 || source.some(({ error }) => error)) return { ...entry, isJudged: false }

    const raw = rawIn(target).find((syntax) => !rawIn(source).includes(syntax))
    const isSwallowed = target.some(({ text }, index) => text === '' && source[index]?.text)
    const refusal =
      target.find(({ error }) => error)?.error ?? (isSwallowed ? 'It shows nothing' : raw && `It shows ${raw}`)

    return { ...entry, isJudged: true, refusal }
  })
}

/** An error that `check` reports. Its file is spelt as those of the verdicts are. */
export interface Reported {
  file: string
  line?: number
  message: string
}

export function compare(verdicts: Verdict[], errors: Reported[]) {
  const reported = new Map<Verdict | undefined, Reported[]>()

  for (const error of errors) {
    const verdict = verdicts.findLast(({ file, line }) => file === error.file && line <= (error.line ?? 0))
    const judged = verdict?.isJudged ? verdict : undefined
    reported.set(judged, [...(reported.get(judged) ?? []), error])
  }

  const judged = verdicts.filter(({ isJudged }) => isJudged)
  const refused = judged.filter(({ refusal }) => refusal)

  // One error is enough for a file that does not load at all.
  const isToldByFile = ({ file, refusal }: Verdict) =>
    errors.some((error) => error.file === file) &&
    judged.every((other) => other.file !== file || other.refusal === refusal)

  return {
    judged,
    refused,
    missed: refused.filter((verdict) => !reported.has(verdict) && !isToldByFile(verdict)),
    falseErrors: judged
      .filter((verdict) => !verdict.refusal && reported.has(verdict))
      .map((verdict) => ({ ...verdict, error: reported.get(verdict)![0]!.message })),
    /** On text that no library judged. */
    otherErrors: reported.get(undefined) ?? [],
  }
}

/** The errors in what `check --json` printed, without its warnings. */
export function errorsOf({ problems }: { problems: Reported[] }, root: string): Reported[] {
  return problems.map((problem) => ({ ...problem, file: join(root, problem.file ?? '') }))
}
