// What every format must do, as tests that any runner can run.
import assert from 'node:assert/strict'
import fc from 'fast-check'
import { DragomanError, LIMITS, type Unit } from '../src/runtime/contracts/index.js'
import { anyText, assertSound, assertSurvives, trialsFrom } from './damage.js'
import { complaintAbout, Host, type HostOptions, shout, shoutMissing } from './host.js'

export interface SampleMessage {
  /** Letters and digits, unique in the file. A format without keys ignores it. */
  key: string
  /** Plain words and a full stop, unique in the file. */
  text: string
}

export interface SampleFiles {
  source: string
  /** It holds no orphan and is not outdated. */
  target?: string
}

export interface ContractOptions extends HostOptions {
  /** A source with one unit for each message, in order. It may hold `verbatim` units too. */
  build(messages: SampleMessage[]): string
  /** Files as people write them, by name. */
  samples: Record<string, SampleFiles>
  /** Files that `parse` refuses, by name. Empty for a format in which any text is valid. */
  malformed: Record<string, { text: string; line: number }>
  /** A source nested this deep. Leave it out if the format has no nesting. */
  nested?(depth: number): string
  /** `refused`: `write` returns undefined while a unit has no translation. Defaults to `left out`. */
  gaps?: 'left out' | 'refused'
  /** Applied before texts are compared, for a format that cannot tell some apart, such as runs of spaces. */
  normalise?(text: string): string
  /** By default each property is tried on 100 cases from a new seed, which a failure prints. */
  sampling?: { seed?: number; numRuns?: number }
}

/** Each test by its name. One that fails throws. */
export type ContractTests = Record<string, () => void | Promise<void>>

const WORDS = ['kite', 'harbour', 'lantern', 'meadow', 'pebble', 'orchard', 'thimble', 'walnut', 'quill', 'saddle']
const message = (word: string): SampleMessage => ({ key: word, text: `Find the ${word} here.` })
const messageLists = fc.shuffledSubarray(WORDS, { minLength: 2 }).map((words) => words.map(message))
const listAndIndex = messageLists.chain((list) => fc.tuple(fc.constant(list), fc.nat(list.length - 1)))

export function formatContractTests(options: ContractOptions): ContractTests {
  return Object.assign(
    {},
    ...Object.entries(options.samples).map(([name, sample]) => sampleTests(options, name, sample)),
    rewritingTests(options),
    gapTests(options),
    // With one file for all locales, a unit's translations leave with it.
    options.holdsAllLocales ? {} : editedSourceTests(options),
    badInputTests(options),
  )
}

function present<Value>(value: Value | undefined): Value {
  assert.ok(value !== undefined, 'The format gave nothing, where a file or a unit was expected')
  return value
}

const worded = (units: readonly Unit[]): Unit[] => units.filter(({ verbatim }) => !verbatim)
const textOf = ({ forms }: Unit): string | undefined => forms[0]?.text

/** A source of these messages, and its whole translation. */
function translated(
  options: ContractOptions,
  messages: SampleMessage[],
): { host: Host; source: string; target: string; units: Unit[] } {
  const host = new Host(options)
  const source = options.build(messages)
  const target = present(host.write(source, undefined))
  const units = worded(host.read(source, target).units)

  assert.deepEqual(
    units.map(textOf),
    messages.map(({ text }) => text),
  )
  return { host, source, target, units }
}

function sampleTests(options: ContractOptions, name: string, { source, target }: SampleFiles): ContractTests {
  return {
    [`${name}: has units with unique keys, lines and ordered masks`]() {
      const reading = new Host(options).read(source, target)

      assert.equal(reading.doubt, undefined)
      assert.ok(reading.units.length > 0, 'It has no units')
      assertSound(reading)

      for (const { key, line, forms, translation } of reading.units) {
        assert.ok((line ?? 0) >= 1, `${key} has no line`)
        assert.equal(translation?.forms.length ?? forms.length, forms.length)
      }
    },

    async [`${name}: reads back what was written, and passes its own checks`]() {
      const host = new Host(options)
      const { units } = host.read(source, target)
      const changes = new Map(units.filter(shoutMissing).map((unit) => [unit.key, { forms: shout(unit) }]))
      const written = present(host.write(source, target))
      const reading = host.read(source, written)

      assert.deepEqual(
        reading.units.map(({ key, translation }) => [key, translation?.forms]),
        units.map(({ key, translation }) => [key, changes.get(key)?.forms ?? translation?.forms]),
      )
      assert.deepEqual(
        reading.orphans.filter(({ retired }) => !retired),
        [],
      )
      assert.ok(!reading.outdated, 'What was just written is outdated')

      for (const unit of worded(units)) {
        const complaints = shout(unit).map((text, at) => complaintAbout(options.format, text, unit, at))
        assert.deepEqual(complaints.filter(Boolean), [])
      }
      await options.format.validate?.(host.pair(source, written), changes)
    },

    [`${name}: keeps its bytes when its own text is spliced back in`]() {
      const host = new Host(options)
      const whole = present(host.write(source, target))
      const ownText = host.write(source, whole, ({ translation }) =>
        translation?.draft ? undefined : translation?.forms,
      )

      assert.equal(ownText, whole)
      assert.equal(
        host.write(source, whole, () => undefined),
        whole,
      )
    },
  }
}

function rewritingTests(options: ContractOptions): ContractTests {
  const { format, normalise = (text) => text, sampling } = options

  return {
    'reads back any Unicode text, as a new translation and over an old one'() {
      const { source, target, units } = translated(options, WORDS.slice(0, 3).map(message))

      const property = fc.property(anyText, fc.nat(2), fc.boolean(), (text, index, isNew) => {
        const chosen = present(units[index])
        fc.pre(complaintAbout(format, text, chosen) === undefined)

        const host = new Host(options)
        if (!isNew) host.write(source, undefined)
        const written = host.write(source, isNew ? undefined : target, (unit) =>
          unit.key === chosen.key ? [text] : shoutMissing(unit),
        )

        const read = worded(host.read(source, Buffer.from(present(written)).toString()).units)
        assert.deepEqual(
          read.map(({ translation }) => translation?.forms.map(normalise)),
          units.map((unit) => (unit === chosen ? [text] : shout(unit)).map(normalise)),
        )
      })
      fc.assert(property, sampling)
    },

    'changes only the line of a changed unit'() {
      const property = fc.property(listAndIndex, ([messages, index]) => {
        const { host, source, target, units } = translated(options, messages)
        const chosen = present(units[index])
        const written = host.write(source, target, ({ key }) => (key === chosen.key ? ['Other words.'] : undefined))

        assert.equal(written, target.replace(present(shout(chosen)[0]), 'Other words.'))
      })
      fc.assert(property, sampling)
    },
  }
}

function gapTests(options: ContractOptions): ContractTests {
  if (options.gaps === 'refused') {
    return {
      'refuses to write a file with a gap'() {
        const source = options.build(WORDS.map(message))
        const written = new Host(options).write(source, undefined, (unit) =>
          textOf(unit)?.includes('quill') ? undefined : shout(unit),
        )

        assert.equal(written, undefined)
      },
    }
  }

  return {
    'leaves out a unit with no translation, and puts it in its place later'() {
      const property = fc.property(messageLists, fc.subarray(WORDS), (messages, missing) => {
        const { source, target, units } = translated(options, messages)
        const left = new Set(units.filter((_, at) => missing.includes(present(messages[at]).key)).map(({ key }) => key))
        const host = new Host(options)
        const partial = host.write(source, undefined, (unit) => (left.has(unit.key) ? undefined : shout(unit)))
        const lacking = host.read(source, partial).units.filter(({ translation }) => !translation?.forms.some(Boolean))

        assert.deepEqual(new Set(lacking.map(({ key }) => key)), left)
        assert.equal(host.write(source, partial), target)
      })
      fc.assert(property, options.sampling)
    },
  }
}

function editedSourceTests(options: ContractOptions): ContractTests {
  return {
    'reports the translation of a unit that is gone as an orphan, and drops it'() {
      const property = fc.property(listAndIndex, ([messages, index]) => {
        const { host, target, units } = translated(options, messages)
        const source = options.build(messages.toSpliced(index, 1))
        const orphans = host.read(source, target).orphans.map(({ forms }) => JSON.stringify(forms))
        assert.ok(orphans.includes(JSON.stringify(shout(present(units[index])))), 'It is not among the orphans')

        const reading = host.read(source, host.write(source, target))
        assert.deepEqual(
          reading.orphans.filter(({ retired }) => !retired),
          [],
        )
        assert.deepEqual(
          worded(reading.units).map(({ translation }) => translation?.forms),
          units.toSpliced(index, 1).map(shout),
        )
      })
      fc.assert(property, options.sampling)
    },

    'asks only for a unit that was added, and keeps the others'() {
      const property = fc.property(listAndIndex, ([messages, index]) => {
        const { host, target } = translated(options, messages.toSpliced(index, 1))
        const source = options.build(messages)
        const lacking = worded(host.read(source, target).units).filter(shoutMissing)

        assert.deepEqual(lacking.map(textOf), [messages[index]?.text])
        assert.equal(host.write(source, target), translated(options, messages).target)
      })
      fc.assert(property, options.sampling)
    },
  }
}

function badInputTests(options: ContractOptions): ContractTests {
  const { format, path, nested } = options
  const tests: ContractTests = {}

  function assertRefused(text: string, expected: { line?: number; message?: RegExp }): void {
    const parse = (): unknown => format.parse(text, { path, locale: 'en' })

    assert.throws(parse, DragomanError)
    assert.throws(parse, { code: 'FILE_MALFORMED', ...expected })
  }

  for (const [name, { text, line }] of Object.entries(options.malformed)) {
    tests[`names the line of a fault: ${name}`] = () => assertRefused(text, { line })
  }

  tests['refuses a damaged file with its line, or translates it and reads that back'] = async () => {
    const samples = Object.values(options.samples).map(({ source, target }) => ({
      source,
      target: present(new Host(options).write(source, target)),
    }))

    const property = fc.asyncProperty(trialsFrom(samples, options), (trial) => assertSurvives(options, trial))
    await fc.assert(property, options.sampling)
  }

  if (nested) {
    tests['accepts deep nesting, and refuses nesting past the limit'] = () => {
      assert.ok(new Host(options).read(nested(LIMITS.nesting / 4)).units.length > 0, 'It has no units')

      for (const depth of [LIMITS.nesting + 1, LIMITS.nesting * 25]) {
        assertRefused(nested(depth), { message: new RegExp(String(LIMITS.nesting)) })
      }
    }
  }
  return tests
}
