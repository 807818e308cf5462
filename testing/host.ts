import type { Change, Format, Locked, Pair, Reading, Unit } from '../src/runtime/contracts/index.js'

export interface HostOptions {
  format: Format
  /** The source's path. */
  path: string
  /** Defaults to `path`, in a folder named after the locale. */
  targetPath?: string
  /** Defaults to pl. */
  locale?: string
  /** As in the format's entry: one file holds the source and every translation. */
  holdsAllLocales?: boolean
  /** As `dragoman prune` does: drops the translations that only the target has. */
  prunes?: boolean
}

/** The forms to write for a unit, or undefined to leave it as it is. */
export type Translator = (unit: Unit) => readonly string[] | Change | undefined

/** Capitals for ordinary words, and masked text as it is. */
export function shout(unit: Unit): string[] {
  return unit.forms.map(({ text, masks = [] }) => {
    if (unit.verbatim) return text

    return text.replace(/(?<![^\s>])[A-Za-z]+(?![^\s.,:;!?<])/g, (word, at) =>
      masks.some(({ start, end }) => at < end && at + word.length > start) ? word : word.toUpperCase(),
    )
  })
}

/** Translates only what the target lacks. */
export const shoutMissing: Translator = (unit) => (unit.translation?.forms.every(Boolean) ? undefined : shout(unit))

/** Why the format would refuse this text for one of the unit's forms. */
export function complaintAbout(format: Format, text: string, unit: Unit, formIndex = 0): string | undefined {
  const form = unit.forms[formIndex]
  return form && format.checkTranslation?.(text, form, unit)
}

/** Drives a format as the runtime does, with a lock in memory. For `holdsAllLocales`, the target is the whole file. */
export class Host {
  private readonly options: HostOptions
  private lock = new Map<string, string>()

  constructor(options: HostOptions) {
    this.options = options
  }

  pair(source: string, target?: string): Pair<unknown> {
    const { format, path, locale = 'pl', targetPath = `${locale}/${path}`, holdsAllLocales } = this.options
    const locked: Locked = {
      idOf: (key) => `id of ${key}`,
      has: (id) => this.lock.has(id),
      had: (id) => this.lock.has(id),
      idsTranslatedAs: (forms) => [...this.lock].filter(([, held]) => held === JSON.stringify(forms)).map(([id]) => id),
    }
    // The pages under docs/ are translated along with this one.
    const outputOf = (page: string) =>
      page.startsWith('docs/') && path.startsWith('docs/')
        ? targetPath.replace(path.slice('docs/'.length), page.slice('docs/'.length))
        : undefined
    const common = { sourceLocale: 'en', locale, locked, targetPath, outputOf, prunes: this.options.prunes }

    if (holdsAllLocales) {
      const both = format.parse(target ?? source, { path, locale: 'en' })
      return { ...common, source: both, target: both }
    }
    return {
      ...common,
      source: format.parse(source, { path, locale: 'en' }),
      target: target === undefined ? undefined : format.parse(target, { path: targetPath, locale }),
    }
  }

  read(source: string, target?: string): Reading {
    return this.options.format.read(this.pair(source, target))
  }

  /** Each unit's translation, in source order. */
  translations(source: string, target?: string): (readonly string[] | undefined)[] {
    return this.read(source, target).units.map((unit) => unit.translation?.forms)
  }

  /** The target's new text, which is then locked. Undefined if the format refuses to leave a gap. */
  write(source: string, target: string | undefined, translate: Translator = shoutMissing): string | undefined {
    const { format } = this.options
    const pair = this.pair(source, target)
    const changes = new Map<string, Change>()

    for (const unit of format.read(pair).units) {
      const change = translate(unit)
      if (change) changes.set(unit.key, 'forms' in change ? change : { forms: change })
    }

    const written = format.write(pair, changes)
    if (written === undefined) return undefined

    this.lock = new Map(
      format.read(pair).units.flatMap(({ key, translation }) => {
        const forms = changes.get(key)?.forms ?? translation?.forms
        return forms ? [[pair.locked.idOf(key), JSON.stringify(forms)] as const] : []
      }),
    )
    return written
  }
}
