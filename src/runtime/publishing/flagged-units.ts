// The flagged units of the branch, as the pull request lists them.
import { isPortableWord, shellPath, shellWord } from '../core/shell-word.js'
import { MARKED } from '../project/locks/lockfile.js'
import { distinctForms, sourceTextsOf } from '../project/locks/source-text.js'
import { type EarlierTexts, sourceBefore } from '../project/planning/earlier-texts.js'
import { describeFlag } from '../project/planning/flags.js'
import type { Inspection } from '../project/planning/inspect.js'
import { stateOf } from '../project/planning/tally.js'
import { loadSyntax, whyUnsound } from '../project/syntax/faults.js'
import { inert, inertCommand } from './markdown.js'

export interface FlaggedUnit {
  file: string
  line?: number
  locale: string
  key: string
  /** The key as lockfiles have it, which `--key` takes too. */
  id: string
  flag: string
  source: readonly string[]
  translation: readonly string[]
  earlierSource?: readonly string[]
  earlierTranslation?: readonly string[]
  /** The earlier translation fits the new source. */
  isRestorable: boolean
}

const LONGEST_KEY_IN_COMMAND = 60

/** The first `limit` of a target's flagged units. Those that Dragoman has a reason for come first. */
export async function flaggedUnitsOf(
  inspection: Inspection,
  earlierTexts: EarlierTexts,
  limit: number,
): Promise<FlaggedUnit[]> {
  const { target, units } = inspection
  const flagged = units
    .filter(({ decision }) => stateOf(decision) === 'flagged')
    .sort((a, b) => Number(a.decision.flag === MARKED) - Number(b.decision.flag === MARKED))
    .slice(0, limit)
  if (flagged.length > 0) await loadSyntax(inspection)

  return flagged.map((inspected) => {
    const { unit, identity, decision } = inspected
    const { flag = MARKED } = decision
    const earlier = flag === 'source-changed' ? earlierTexts.of(inspection, inspected) : undefined
    const isWhole = earlier !== undefined && unit.forms.every((_, index) => earlier.forms[index])

    return {
      file: target.output,
      line: unit.translation?.line,
      locale: target.locale,
      key: unit.key,
      id: identity.id,
      flag,
      source: distinctForms(unit.forms).map(({ text }) => text),
      translation: unit.translation?.forms ?? [],
      earlierSource: earlier?.source ?? sourceTextsOf(sourceBefore(inspection, inspected)?.source),
      earlierTranslation: earlier?.forms,
      isRestorable: isWhole && (Boolean(unit.verbatim) || !whyUnsound(target, unit, earlier.forms)),
    }
  })
}

/** An item of a Markdown list, without its dash. */
export function flaggedItem(unit: FlaggedUnit): string {
  const { file, line, locale, key, flag, source } = unit
  const texts = [
    ['Key', key === source[0] ? undefined : [key]],
    ['Earlier source', unit.earlierSource],
    ['Source', source],
    ['Earlier text', unit.earlierTranslation],
    [unit.earlierTranslation ? 'New text' : 'Text', unit.translation],
  ] as const

  return [
    `${inert(line ? `${file}:${line}` : file)} in ${inert(locale)}: ${describeFlag(flag)}`,
    ...texts.flatMap(([label, forms]) => (forms ? `${label}: ${forms.map(inert).join(' / ')}` : [])),
    ...actionsFor(unit),
  ].join('\n  - ')
}

function actionsFor({ file, locale, key, id, translation, isRestorable }: FlaggedUnit): string[] {
  const name = key.length <= LONGEST_KEY_IN_COMMAND && isPortableWord(key) && !key.includes('://') ? key : id
  const selection = `${shellPath(file)} --locale ${locale} --key ${shellWord(name)} --publish`
  const texts = translation.map((_, index) => `--text "${translation.length > 1 ? `FORM ${index + 1}` : 'YOUR TEXT'}"`)
  const actions = [
    ['Accept it', `approve ${selection}`],
    ['Put the earlier text back', isRestorable ? `restore ${selection}` : undefined],
    ['Ask the model again', `redo ${selection}`],
    ['Correct it', `edit ${selection} ${texts.join(' ')}`],
  ]

  return actions.flatMap(([label, command]) => {
    const code = command && inertCommand(`dragoman review ${command}`)
    return code ? `${label}: ${code}` : []
  })
}
