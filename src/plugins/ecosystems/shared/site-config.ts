// Reads the few settings that matter from a site's configuration.
import { isUsualLocale, languageTag, type NewLocale } from '../../../runtime/contracts/index.js'
import { withHyphens } from './spelling.js'

/** A string, a comment, a bracket, or a word. */
const SCRIPT_TOKEN = /"[^"\n]*"|'[^'\n]*'|`[^`]*`|\/\/.*|\/\*[\s\S]*?\*\/|[[\]{}]|[\w-]+/g

/** The string that a configuration in YAML, TOML or JSON first gives to a key. */
export function settingIn(config: string | undefined, key: string): string | undefined {
  const pattern = new RegExp(String.raw`^[^#\n]*?(?<![\w.])${key}["']? *[:=] *["']?([^\s"',}]+)`, 'im')
  return pattern.exec(config ?? '')?.[1]
}

/** The words and strings directly inside each outermost pair of brackets, without quotes. The script is never run. */
function outerTokens(script: string): { text: string; isKey: boolean }[][] {
  const groups: ReturnType<typeof outerTokens> = []
  let depth = 0

  for (const { 0: token, index } of script.matchAll(SCRIPT_TOKEN)) {
    if (token === '[' || token === '{') {
      if (++depth === 1) groups.push([])
    } else if (token === ']' || token === '}') {
      depth--
    } else if (depth === 1 && !token.startsWith('/')) {
      groups.at(-1)?.push({ text: token.replace(/["'`]/g, ''), isKey: script[index + token.length] === ':' })
    }
  }
  return groups
}

/** A string at the top of a script's configuration. Plugins and menus may have settings of the same name. */
export function settingInScript(script: string | undefined, key: string): string | undefined {
  const tokens = outerTokens(script ?? '').flat()
  const at = tokens.findIndex(({ text, isKey }) => isKey && text === key)

  return at < 0 ? undefined : tokens[at + 1]?.text
}

/** The keys of a script's `locales` object, or the strings of its `locales` array. */
export function localesInScript(script: string): string[] {
  const start = /\blocales["']?\s*(?::[^=\n{[]*=|[:=])\s*(?=[{[])/.exec(script)
  const rest = start ? script.slice(start.index + start[0].length) : ''
  const [tokens = []] = outerTokens(rest)

  return tokens.flatMap(({ text, isKey }) => ((isKey || rest.startsWith('[')) && isUsualLocale(text) ? text : []))
}

/** What to add to `locales` in the configuration of Starlight or VitePress. The first language needs a `root` too. */
export function localeEntries(script: string, { locale, spelling }: NewLocale, sourceLocale: string): string {
  const entry = (key: string, own: string): string =>
    `\`'${key}': { label: '…', lang: '${withHyphens(languageTag(own))}' }\``
  return /\blocales\b/.test(script)
    ? entry(spelling, locale)
    : `${entry('root', sourceLocale)} and ${entry(spelling, locale)}`
}
