// An ecosystem is a framework or tool that loads translations. It knows where they are kept, and what a new locale needs.
import type { Layout, Site, TextOf } from './format.js'

/** What an ecosystem may see of a project. Paths are relative to it, with forward slashes. */
export interface ProjectFiles {
  paths: readonly string[]
  sourceLocale: string
  /** Empty for a file that does not exist. */
  textOf: TextOf
}

/** A file that shows that a project uses an ecosystem, such as `package.json` or a site's configuration. */
export interface Manifest {
  path: string
  text: string
}

/** A locale that has just got its first translations under a rule. */
export interface NewLocale {
  /** As `targets` has it. */
  locale: string
  /** As the rule's paths have it. */
  spelling: string
  /** One of the files that were written. */
  output: string
  /** The one that the ecosystem's clue found. */
  manifest: Manifest | undefined
  /** The file of code that names the rule's other locales and not this one, if there is such a file. */
  listedIn(): string | undefined
}

/** A page of a site, in one locale. */
export interface SitePage extends Pick<NewLocale, 'locale' | 'spelling' | 'output' | 'manifest'> {
  source: string
  sourceLocale: string
  /** Where another source's translation into this locale is written. Undefined for a file that is not translated. */
  outputOf(source: string): string | undefined
}

/** A plain file that lists the locales to build, such as `po/LINGUAS`. */
export interface LocaleList {
  path: string
  /** Returns the file's text with the new locale in it. It is not called if the file does not exist. */
  add(text: string): string
}

/** An ecosystem is stateless and does no I/O. */
export interface Ecosystem {
  /** The rules for `init` to propose. It is asked of every project, whether or not a clue holds. */
  findLayouts?(project: ProjectFiles): Layout[]

  /** The names of the syntaxes that its messages may have. */
  syntaxes?(manifest: Manifest | undefined): string[]

  /** A locale as it must be spelt in a path. Paths that exist stay as they are. */
  spellLocale?(locale: string): string

  /** For a site generator: how the page must address the others, and itself. */
  siteOf?(page: SitePage): Site | undefined

  /** A regional file such as `pt_BR` cannot be loaded without the one for `pt`, so that is made where it is missing. */
  needsBaseLanguage?: boolean

  /** The locale that a file says it is for, which counts for more than its name when a base file is looked for. */
  declaredLocale?(text: string): string | undefined

  /** When a catalog's messages were taken from the code, in milliseconds since 1970. */
  extractedAt?(catalog: string): number | undefined

  /** For catalogs that have no date. A new locale starts from the fullest, which need not be the source language's. */
  countMessages?(catalog: string): number

  /** The list that has to name a locale once it has this output. Dragoman keeps it up to date. */
  localeList?(added: Pick<NewLocale, 'output' | 'spelling'>): LocaleList | undefined

  /** A sentence on what the user has to add, and where, for the locale to show. Undefined if nothing is missing. */
  howToRegister?(added: NewLocale, project: ProjectFiles): string | undefined
}

/** One way to recognise the files of an ecosystem. All that it states must hold. */
export interface EcosystemClue {
  /** The names of the formats that may hold them. */
  formats: readonly string[]
  /** Matches the source's path, or the rule's output template with `{locale}` in it. */
  path?: RegExp
  /** One of these paths exists in the source's folder or above it, and holds this. */
  manifest?: { names: readonly string[]; holds?: RegExp }
}

export interface EcosystemEntry {
  name: string
  /** A run loads the ecosystem only for a file that fits one of these. With none, only `init` does. */
  clues?: readonly EcosystemClue[]
  load(): Promise<Ecosystem>
}
