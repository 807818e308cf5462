// What every message syntax must do, as tests that any runner can run.
import assert from 'node:assert/strict'
import fc from 'fast-check'
import { isChoice, type MessagePart, placeholdersIn, type Syntax } from '../src/runtime/contracts/index.js'
import { findFault } from '../src/runtime/translator/checks/stored-text.js'
import { prepareForm } from '../src/runtime/translator/messages/prepared-form.js'
import type { SentencePart } from '../src/runtime/translator/messages/sentence.js'
import { PLAIN_TEXT, readText } from '../src/runtime/translator/messages/unit-syntax.js'
import type { ContractOptions, ContractTests } from './contract.js'

export interface SyntaxContractOptions extends Pick<ContractOptions, 'sampling'> {
  syntax: Syntax
  /** English messages as people write them. Each has a placeholder or a choice. */
  samples: readonly string[]
  /** Translations that the library would throw at or show raw, each after its source. */
  broken?: readonly (readonly [source: string, translation: string])[]
  /** Further text that the syntax can hold in any message, such as braces if it has an escape for them. */
  canHold?: readonly string[]
  /** Applied before texts are compared, for a syntax that writes some character as another. */
  normalise?(text: string): string
}

const LOCALES = ['de', 'fr', 'ru', 'ja', 'ar', 'pt-BR']
/** What right translations hold, and syntaxes trip over. */
const AWKWARD = ["l'été d'", 'info@example.org', 'oui | non', '20 %', '日本語', '« Oui »', 'Ça va']
const SYNTAX_PIECES = [..."%{}<>'|@:$#&*`\\~()[],;=", ' ', 'a', '1', 's', '{0}', '{n, plural, ', '{0,choice,', '\n']

export function syntaxContractTests(options: SyntaxContractOptions): ContractTests {
  const { syntax, samples, broken = [], canHold = [], normalise = (text) => text, sampling } = options
  const unit = { ...PLAIN_TEXT, name: 'tested', syntax }
  const read = (source: string, text = source): ReturnType<typeof readText> =>
    readText(unit, { text: source }, 'en', text)
  const faultIn = (source: string, text: string, locale: string): ReturnType<typeof findFault> =>
    findFault({ forms: [{ text: source }] }, { forms: [text] }, unit, locale)
  const anyText = fc.array(fc.constantFrom(...SYNTAX_PIECES), { maxLength: 24 }).map((pieces) => pieces.join(''))
  const awkwardText = fc.constantFrom(...AWKWARD, ...canHold)

  return {
    'finds the placeholders of each sample, and no fault'() {
      for (const sample of samples) {
        const { parts, faults } = read(sample)
        assert.deepEqual(faults, [], sample)
        assert.ok(placeholdersIn(parts).length > 0 || parts.some(isChoice), `${sample} is read as plain text`)
        assert.notEqual(syntax.accepts?.({ source: sample, locale: 'en' }), false, `${sample} is not accepted`)
      }
    },

    'reads what it prints as the same message'() {
      for (const sample of samples) {
        const { parts, print } = read(sample)
        const printed = print(parts)

        assert.equal(typeof printed, 'string', `${sample}: ${JSON.stringify(printed)}`)
        assert.deepEqual(read(sample, String(printed)).parts, parts)
      }
    },

    'writes awkward text so that it reads back, in every branch that a locale needs'() {
      const cases = fc.tuple(fc.constantFrom(...samples), fc.constantFrom(...LOCALES), awkwardText)

      fc.assert(
        fc.property(cases, ([sample, locale, words]) => {
          const { sentences, assemble } = prepareForm([{ text: sample }], 0, unit, locale)
          const translate = (part: SentencePart): SentencePart =>
            typeof part === 'string' ? words + tagsIn(part) : part
          const text = assemble(new Map(sentences.map((sentence) => [sentence, sentence.parts.map(translate)])))
          assert.equal(typeof text, 'string', JSON.stringify(text))

          const shown = wordsIn(readText(unit, { text: sample }, locale, String(text)).parts)
          assert.ok(normalise(shown).includes(normalise(words)), `${text} does not show ${words}`)
          assert.equal(faultIn(sample, String(text), locale), undefined, String(text))
        }),
        sampling,
      )
    },

    'gives an error for each broken translation'() {
      for (const [source, text] of broken) assert.equal(faultIn(source, text, 'ru')?.severity, 'error', text)
    },

    'reads any text without throwing'() {
      fc.assert(
        fc.property(anyText, fc.constantFrom(...samples), (text, sample) => {
          for (const source of [sample, text]) assert.ok(Array.isArray(read(source, text).parts))
        }),
        sampling,
      )
    },

    'reads a long run of its own syntax'() {
      for (const piece of SYNTAX_PIECES) {
        const text = piece.repeat(20_000 / piece.length)
        assert.ok(Array.isArray(read(text).parts))
      }
    },
  }
}

/** A translation keeps the tags that its syntax takes for text. */
function tagsIn(text: string): string {
  return text.match(/<\/?\w+>/g)?.join('') ?? ''
}

function wordsIn(parts: readonly MessagePart[]): string {
  const wordsOf = (part: MessagePart): string =>
    isChoice(part)
      ? part.branches.map((branch) => wordsIn(branch.parts)).join('\n')
      : typeof part === 'string'
        ? part
        : '\n'

  return parts.map(wordsOf).join('')
}
