// JavaScript and TypeScript modules that export an object of messages. They are parsed, and never run.
import type { Format, Pair } from '../../../runtime/contracts/index.js'
import { markI18next } from '../json/dialects.js'
import { numberedPlurals } from '../json/numbered-plurals.js'
import { keyedFormat } from '../keyed/format.js'
import { flagCopiedWords, withoutUndeclared } from '../keyed/literals.js'
import { alignLocaleRoots } from '../keyed/locale-root.js'
import { type Outline, replaceValue } from '../keyed/outline.js'
import type { Rewrite } from '../keyed/syntax.js'
import { applyEdits, type Edit } from '../splice.js'
import { importEdits } from './imports.js'
import { localeImportUnits, refuseEditedImports } from './locale-imports.js'
import { localeEdits } from './locale-names.js'
import { placeholdersOf, refuseOwnCode, spellString } from './strings.js'
import { parseScript, type ScriptEntry, type ScriptNode } from './tree.js'

type Script = Outline<ScriptNode>

const IDENTIFIER = /^[A-Za-z_$][\w$]*$/

function rename(file: string, { node, start }: ScriptEntry, key: string): Edit {
  const name = node.name ?? { start, end: start }
  const old = file.slice(name.start, name.end)

  return { ...name, text: IDENTIFIER.test(old) && IDENTIFIER.test(key) ? key : spellString(key, old, []) }
}

/** The source as a new file starts from it: with the target's imports, and the target's locale in its code. */
function asNewModule(source: Script, pair: Pair<Script>): Script {
  const { path = '', imports = [] } = source.root.node.module ?? {}
  const { inner } = source.root
  const edits = [...importEdits(imports, path, pair), ...(inner ? localeEdits(source.text, inner, pair) : [])]

  return edits.length > 0 ? keyed.parse(applyEdits(source.text, edits), { path, locale: pair.sourceLocale }) : source
}

function valueEdit({ entry, model, file, text }: Rewrite<ScriptNode>): Edit | undefined {
  const replaceCode = (code: string): Edit => replaceValue(entry, entry.node.isMethod ? `: ${code}` : code)
  const { literal, parameters } = entry.node

  if (text === entry.text && (entry.role === model.role || entry !== model)) return undefined
  if (model.role === 'value') return replaceCode(text)

  const wanted = placeholdersOf(model)
  const own = placeholdersOf(entry).filter((one) => !wanted.includes(one) && text.includes(one))
  const old = literal ? file.slice(literal.start, literal.end) : file.slice(entry.value?.start, entry.value?.end)
  const spelled = spellString(text, old, [...wanted, ...own])
  if (literal && (parameters === model.node.parameters || own.length > 0)) return { ...literal, text: spelled }

  // The source's placeholders need the source's parameters.
  const [before = '', after = ''] = model.node.around ?? []
  return replaceCode(before + spelled + after)
}

const keyed = keyedFormat<ScriptNode>({
  explicitZero: true,
  rigidIndent: true,
  numberedPlurals,

  parse(text, { path, locale }) {
    const outline = parseScript(text, path)
    markI18next(outline.root, locale)
    return outline
  },

  adapt({ source, target }, pair) {
    const model = target?.root.inner ? source : asNewModule(source, pair)
    const sides = withoutUndeclared({ source: model, target })
    const fileOf = (entry: ScriptEntry): string => (target?.root.children?.includes(entry) ? target : model).text

    return alignLocaleRoots(sides, pair, (entry, key) => rename(fileOf(entry), entry, key))
  },

  edits(rewrite) {
    const { entry, file, key } = rewrite
    return [key === entry.key ? undefined : rename(file, entry, key), valueEdit(rewrite)].filter((edit) => !!edit)
  },
})

export const javascript: Format<Script> = {
  ...keyed,
  checkTranslation: refuseOwnCode,

  read(pair) {
    const reading = flagCopiedWords(keyed.read(pair))
    const { root } = pair.source

    // An index that only gathers other modules has nothing to translate, but the program loads the locale through it.
    const isMissingIndex = !pair.target && reading.units.length === 0 && Boolean(root.children?.length)
    const units = reading.units.concat(localeImportUnits(pair))

    return { ...reading, units, outdated: reading.outdated || isMissingIndex }
  },

  write(pair, changes) {
    refuseEditedImports(pair, changes)
    return keyed.write(pair, changes)
  },
}
