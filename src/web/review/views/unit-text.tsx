import { diffArrays } from 'diff'
import escapeStringRegexp from 'escape-string-regexp'
import type { ComponentChildren, VNode } from 'preact'
import { LocaleText, textAttributes } from '../../parts/index.js'
import { formsOf, type UnitView } from '../units.js'

type Plurals = UnitView['plurals']

interface FormsProps {
  text: UnitView['translation']
  locale: string
  variables?: string[]
  plurals?: Plurals
}

/** A source or a translation with all its forms. */
export function Forms({ text, locale, variables = [], plurals }: FormsProps): VNode {
  return (
    <div class="forms">
      {formsOf(text).map((form, index) => (
        <div key={index}>
          <FormLabel plural={plurals?.[index]} />
          <LocaleText locale={locale}>{highlighted(form, variables)}</LocaleText>
        </div>
      ))}
    </div>
  )
}

export function FormLabel({ plural }: { plural: NonNullable<Plurals>[number] | undefined }): VNode | null {
  if (!plural) return null

  return (
    <small class="muted">
      <b>{plural.label}</b>
      {plural.numbers && ` · ${plural.numbers.replaceAll(/,\s*/g, ', ')}`}
    </small>
  )
}

function highlighted(text: string, variables: string[]): ComponentChildren {
  if (variables.length === 0) return text

  const longestFirst = variables.toSorted((a, b) => b.length - a.length).map(escapeStringRegexp)
  return text.split(new RegExp(`(${longestFirst.join('|')})`)).map((part, index) =>
    index % 2 ? (
      <bdi key={index} class="variable" dir="ltr">
        {part}
      </bdi>
    ) : (
      part
    ),
  )
}

interface DifferenceProps {
  before: UnitView['translation']
  after: UnitView['translation']
  locale: string
}

/** Word by word, also in scripts that have no spaces. */
export function Difference({ before, after, locale }: DifferenceProps): VNode {
  const segmenter = new Intl.Segmenter(textAttributes(locale).lang, { granularity: 'word' })
  const wordsOf = (text: UnitView['translation']): string[] =>
    Array.from(segmenter.segment(formsOf(text).join('\n')), ({ segment }) => segment)

  return (
    <LocaleText locale={locale}>
      {joinedAcrossSpaces(diffArrays(wordsOf(before), wordsOf(after))).map(({ kept, removed, added }) => (
        <>
          {removed && <del>{removed}</del>}
          {added && <ins>{added}</ins>}
          {kept}
        </>
      ))}
    </LocaleText>
  )
}

interface Stretch {
  removed: string
  added: string
  kept: string
}

/** Two changed words with a space between them read better as one changed phrase. */
function joinedAcrossSpaces(changes: { value: string[]; added: boolean; removed: boolean }[]): Stretch[] {
  let stretch: Stretch = { removed: '', added: '', kept: '' }
  const stretches = [stretch]

  for (const [index, { value, added, removed }] of changes.entries()) {
    const text = value.join('')
    const isBetweenChanges = text === ' ' && stretch.removed && stretch.added && index < changes.length - 1

    if (!added && !removed && !isBetweenChanges) {
      stretch.kept = text
      stretch = { removed: '', added: '', kept: '' }
      stretches.push(stretch)
    } else {
      if (!added) stretch.removed += text
      if (!removed) stretch.added += text
    }
  }
  return stretches
}
