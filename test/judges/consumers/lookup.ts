/** One call that an app makes to its library. */
export interface Lookup {
  file: string
  locale: string
  /** Nested keys are joined with dots. A gettext context goes before the id, ended by U+0004. */
  key: string
  /** In the order of the source, for libraries that take arguments by position. */
  values: Record<string, string | number>
  /** Chooses a plural form. */
  count?: number
  /** The tags that the app renders. Their content is shown as ⟦content⟧. */
  tags?: string[]
}

/** What a user sees, or why the library threw or refused the file. */
export interface Shown {
  text?: string
  error?: string
}

/** A real library. It takes a whole batch, so that a program is started once. */
export type Consumer = (lookups: Lookup[]) => Promise<Shown[]>

export function categoryOf({ locale, count }: Lookup) {
  return count === undefined ? undefined : new Intl.PluralRules(locale).select(count)
}

/** A consumer that runs in this process. `load` is called once for each file. */
export function perFile(load: (file: string, locale: string) => (lookup: Lookup) => string): Consumer {
  return async (lookups) => {
    const loaded = new Map<string, ReturnType<typeof load>>()

    return lookups.map((lookup) => {
      try {
        const show = loaded.get(lookup.file) ?? load(lookup.file, lookup.locale)
        loaded.set(lookup.file, show)
        return { text: show(lookup) }
      } catch (error) {
        return { error: String(error) }
      }
    })
  }
}
