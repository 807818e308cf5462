// An app that uses one of the libraries.
import { perform } from '../../src/runtime/core/operation.js'
import { approveUnits } from '../../src/runtime/runs/review/operations.js'
import { l10n, Project } from '../support/project.js'
import { simulator } from '../support/provider.js'
import type { Item } from '../support/simulator.js'
import type { Library, Written } from './libraries.js'
import { argumentsOf, VALUES } from './sentences.js'

export function projectWith(
  library: Library,
  messages: Written[],
  locales: string[],
  env: Record<string, string> = {},
) {
  const settings = {
    source_language: 'en',
    targets: locales,
    model: 'openai/sim',
    batch: { strings: 50, bytes: 50_000 },
    sources: { [library.source]: library.output },
  }
  const files = {
    ...library.manifests,
    ...Object.fromEntries(locales.map((locale) => [`L10N/${locale}.md`, `Locale: ${locale}\n`])),
    'L10N.md': l10n(settings),
    [library.source]: library.file(messages),
  }
  return new Project(files, env)
}

/** Runs the built command against a model on loopback. */
export async function translateWith(
  library: Library,
  messages: Written[],
  locales: string[],
  model: (item: Item, locale: string) => string,
) {
  const provider = await simulator({
    answer({ body, items }) {
      const [, locale] = /Locale: (\S+)/.exec(body.messages[0]!.content)!
      return items.map((item) => model(item, locale!))
    },
  })
  const project = projectWith(library, messages, locales, provider.env)
  const run = await project.json('translate')

  // These models are odd enough to be doubted, and gettext shows no flagged text.
  if (library.output.endsWith('.po')) await perform(project.workspace(), approveUnits, { states: ['flagged'] })
  return { project, run }
}

/** How the app asks for a message. */
export function lookupOf(library: Library, { sentence, one, other }: Written, count?: number) {
  const given = { ...VALUES, count: count ?? 0 }
  const values = argumentsOf(sentence).map((name) => [library.argument?.(name) ?? name, given[name]])

  return {
    key: library.keyedByText ? (one ?? other) : sentence.id,
    values: Object.fromEntries(values),
    count,
    tags: sentence.hasMarkup ? ['b'] : [],
  }
}
