import type { CueLimits } from './cue-limits.js'
import type { Fault } from './syntax.js'

export interface Span {
  start: number
  end: number
}

/** Part of a form's text that the model must not see, such as inline code. It comes back unchanged. */
export interface Mask extends Span {
  /** Set on the two ends of markup that wraps translatable text, such as `[` and `](url)`. Pairs must nest. */
  side?: 'open' | 'close'
}

/** One string to translate. A unit has one form, or one for each plural form of the target locale. */
export interface Form {
  text: string
  /** Numbers that take this plural form, such as "2,3,22". */
  plural?: string
  /** The form covers one number, and the format allows a translation to spell it out or leave it out. */
  singleNumber?: boolean
  /** Another wording of the message, such as its plural, whose variables are right for this form too. */
  alternative?: string
  /** In order, without overlap. */
  masks?: readonly Mask[]
}

/** What a format knows of a unit's variables, short of the name of their syntax. */
export interface VariableSyntax {
  /** `strict`: every `%` starts a directive. `off`: none does. */
  printf?: 'strict' | 'off'
  /** `strict`: every brace is syntax. `off`: none is. */
  braces?: 'strict' | 'off'
  /** Further variables, such as Qt's `%1`. Needs the `g` flag. */
  extra?: RegExp
  /** What may not stand outside a variable, such as a lone quote in Java's MessageFormat. */
  reserved?: RegExp
}

/** What the target file holds for a unit. */
export interface Translation {
  /** One for each of the unit's forms. An empty string is a form that is still missing. */
  forms: readonly string[]
  line?: number
  /**
   * The file marks the text as unfinished, as gettext's `fuzzy` does.
   * `guessed`: a tool carried it over from another message. `unsure`: a person may have written it.
   * `review`: it is finished, and marked for someone to read.
   */
  draft?: 'guessed' | 'unsure' | 'review'
  /** What the file says that it is the translation of, where that is not the unit's source. */
  source?: readonly Form[]
  /** A person took the unit out of a document that has no keys. It stays out. */
  omitted?: boolean
  /** The forms before `Unit.escaping` was taken off them. */
  escaped?: readonly string[]
  /** What is wrong with the way that the file spells it. */
  fault?: Fault
}

/** An escape of the message's syntax that the format has taken off already, such as Java's doubled apostrophe. */
export interface Escaping {
  /** It applies to the syntaxes that have this among their `escapes`. */
  sequence: string
  add(text: string): string
  remove(text: string): string
}

/** A message, a key or a paragraph. */
export interface Unit {
  /** Unique in its file, and the same for every locale. */
  key: string
  /** In the source file. */
  line: number
  forms: readonly Form[]
  /** Tells apart equal texts with different meanings. */
  context?: string
  /** What the source's author wrote for translators. */
  note?: string
  /** The name of its syntax, where the file states that, as gettext's format flags do. */
  syntax?: string
  variables?: VariableSyntax
  /** The file's compiler refuses a translation that leaves a variable out. */
  needsEveryVariable?: boolean
  /** A text with further variables that the program supplies, such as the key of a string catalog. */
  supplied?: string
  escaping?: Escaping
  /** Copied, not translated, such as a code block. It is tracked all the same, so a person's edit to it stays. */
  verbatim?: boolean
  /** For a `verbatim` unit: what this locale gets in place of a copy, such as its own code. */
  setTo?: string
  /** The most characters that a translation may have. */
  maxLength?: number
  translation?: Translation
  /** For a format keyed by content: the lock id of the unit that stood here before the source was edited. */
  formerId?: string
  /** Why the next text that is written for it needs a person's eye. `left-beside` also flags a text that stays. */
  flag?: 'doubled' | 'left-beside' | 'copied-code' | 'copied-import'
  /** The forms that an earlier release read from the same source. A translation of those is still current. */
  formerForms?: readonly Form[]
}

/** A translation in the target whose unit is not in the source. It is reused if the unit was only renamed. */
export interface Orphan {
  /** From `Locked.idOf`. */
  id: string
  /** The key that its unit had, where the target shows it. */
  key?: string
  forms: readonly string[]
  /** It is already retired, as gettext's `#~` entries are, and stays in the file. */
  retired?: boolean
}

/** What the lockfile knows, for formats that have no keys and must align a target with its source. */
export interface Locked {
  /** The id that the lockfile uses for a unit's key. */
  idOf(key: string): string
  /** Whether the target held a translation of this unit when the last run ended. */
  has(id: string): boolean
  /** Whether it is known to have held one at any time. */
  had(id: string): boolean
  /** The ids of the units, present or gone, that were translated to exactly this. */
  idsTranslatedAs(forms: readonly string[]): readonly string[]
  /** Whether this text is recorded as one that a person wrote. */
  isByPerson?(forms: readonly string[]): boolean
}

export interface FileInfo {
  /** Relative to the project, with forward slashes. */
  path: string
  locale: string
}

/** How a site addresses the pages of one locale. Each method returns undefined for what stays as it is. */
export interface Site {
  /** A link from the site's root, such as `/guide/#setup`, as it reaches that page's translation. */
  localLink(link: string): string | undefined
  /** The value that a key of the front matter must have, such as the page's own address. */
  localSetting?(key: string, value: string): string | undefined
  /** A heading keeps its source's id by `{#id}`, because an anchor inside it will not do. */
  needsHeadingIds?: boolean
}

/** A source and its target for one locale. `Parsed` values are shared between calls: never change them. */
export interface Pair<Parsed> {
  source: Parsed
  /** Undefined when the target does not exist yet. */
  target: Parsed | undefined
  /** Relative to the project, with forward slashes. */
  targetPath?: string
  /** Where another source's translation into this locale is written. Undefined for a file that is not translated. */
  outputOf?(sourcePath: string): string | undefined
  /** The texts of the other files of the source's kind in its folder. Undefined where they cannot be read. */
  sourceSiblings?(): string[] | undefined
  /** For a page of a site whose addresses depend on the language. */
  site?: Site
  sourceLocale: string
  locale: string
  locked: Locked
  /** The target lists its own units, and `source` is only a related catalog, in the source language or not. */
  catalog?: { sourceIsTranslation: boolean }
  /** What would be an extra is to be an orphan. */
  prunes?: boolean
  /** Whether a key's translation stays even when the source has lost it. */
  ignores?(key: string): boolean
  /** For subtitles: the limits of a cue, and whether a translation gets cues of its own in place of the source's. */
  subtitles?: { limits: CueLimits; isRecut(): boolean }
}

export interface Reading {
  units: readonly Unit[]
  orphans: readonly Orphan[]
  /** Translations that only the target has, and that no lockfile ever tied to the source. They stay. */
  extras?: readonly Orphan[]
  /** The target has no keys. It shows all that it holds, and a new text is matched with a unit by its place. */
  keyless?: boolean
  /** Of a page, in the source language. */
  title?: string
  /** The target must be rewritten even if no translation changes and no orphan is dropped. */
  outdated?: boolean
  /** Why the target cannot be matched with its source. The runtime leaves the file alone and reports this. */
  doubt?: string
}

export interface Change {
  /** One for each of the unit's forms. */
  forms: readonly string[]
  /** Flag the text for review, where the format has a way to. */
  draft?: boolean
  /** The draft being replaced may be a person's: keep it as a comment. */
  keepDraft?: boolean
  /** What it replaces was made for another source text or note, even if it says the same. */
  sourceChanged?: boolean
}

/** Entries that can be cut out of a file, which then is still valid, and whose other units read as before. */
export interface Block extends Span {
  /** The same in a source and its targets. Blocks that share a name are cut together. */
  name: string
  /** It can be cut only with a block around it. One that can be cut ends where the next one starts. */
  stays?: boolean
  /** What of it matters to a target, where that is less than its text. */
  content?: string
}

export interface LocaleWrite<Parsed> {
  pair: Pair<Parsed>
  changes: ReadonlyMap<string, Change>
}

/** A rule for `L10N.md` that `init` proposes. */
export interface Layout {
  /** A glob for `sources`. Undefined makes `output` an entry of `catalogs`. */
  source?: string
  output: string
  /** The locales that the project has files or settings for, as its paths spell them. */
  locales: string[]
  /** For the rule's `locales`: what stands in the paths for a locale that they do not name by its code. */
  spellings?: Record<string, string>
  /** Commands that refresh the files from the project's code. */
  extract?: string[][]
  /** What the user has to do before there is anything to translate. `{locale}` stands for one of the targets. */
  firstStep?: string
  /** The sources are pages, which a project has whether or not it means to translate them. */
  documents?: boolean
  /** Proposed only when no other layout is found. */
  lastResort?: boolean
}

/** The text of one of the project's files, such as a site's configuration. */
export type TextOf = (path: string) => string

/**
 * A format is stateless and does no I/O. The runtime decodes files, takes off a byte order mark, and turns
 * CRLF into LF where a file uses it throughout; it restores all three when it writes.
 */
export interface Format<Parsed = unknown> {
  /** The encoding that the bytes declare. Without this, or a UTF-16 byte order mark, files are UTF-8. */
  encodingOf?(bytes: Buffer): string | undefined

  /** The files do not declare their encoding, so a translation takes its source's until it shows one of its own. */
  sharesEncoding?: boolean

  /**
   * Throws a `FormatError` with a line for a malformed file. `earlier` is another version of a file that is written in
   * place, whose unchanged parts need not be parsed again.
   */
  parse(text: string, file: FileInfo, earlier?: Parsed): Parsed

  read(pair: Pair<Parsed>): Reading

  /**
   * Returns the target's new text: `changes` (by unit key) spliced in, orphans dropped, every other byte kept.
   * A unit with no change and no translation is left out. Returns undefined when that gap would corrupt the file.
   */
  write(pair: Pair<Parsed>, changes: ReadonlyMap<string, Change>): string | undefined

  /** For a file that holds all locales: what `write` would give for each of these in turn. They share their source. */
  writeLocales?(writes: readonly LocaleWrite<Parsed>[]): string | undefined

  /**
   * The file's blocks in their order, each before those inside it. After a small edit of a large source, a run then
   * parses only the blocks around the edit. None for a file that must be read whole.
   */
  blocks?(parsed: Parsed, locale: string): Block[]

  /** Gives one spelling for all that a formatter may make of a text, such as its wrapping. */
  normalise?(text: string): string

  /** Says why this text cannot stand for this form in this format. The model is then asked again. */
  checkTranslation?(text: string, form: Form, unit: Unit): string | undefined

  /** For `check`: what is wrong with the target as a whole. */
  findFaults?(pair: Pair<Parsed>): (Fault & { line: number })[]

  /** A last check of a whole candidate, which has already been parsed and read back. Throws a `FormatError`. */
  validate?(candidate: Pair<Parsed>, changes: ReadonlyMap<string, Change>): void | Promise<void>

  /** Recognises this format's usual layouts among all the project's paths. */
  findLayouts?(paths: readonly string[], sourceLocale: string, textOf: TextOf): Layout[]
}

export interface FormatEntry {
  name: string
  /** Lower case, with the dot. */
  extensions: readonly string[]
  /** For an extension that a later format has too: whether a file's text is this format's. */
  recognises?(text: string): boolean
  /** Outputs whose extension differs from their source's, such as `.pot` to `.po`. */
  outputExtensions?: Readonly<Record<string, string>>
  /** One file holds the source and every locale, and is written in place. */
  holdsAllLocales?: boolean
  /** The locale as this format's paths always spell it. What a framework expects is for its ecosystem to say. */
  spellLocale?(locale: string): string
  /** The same for a spelling that depends on the output's pattern. It is used only where the locale has no files yet. */
  spellCatalogLocale?(locale: string, pattern: string): string
  load(): Promise<Format>
}
