import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { type Plugin, type PluginFactory, UsageError } from '../contracts/index.js'
import { getOrCreate } from './collections.js'

/** Every known plugin entry, by kind. A project's own come first, so they win over built-in ones. */
export type Registry = Required<Plugin>

const KINDS = ['formats', 'syntaxes', 'ecosystems', 'providers', 'transcription', 'checks', 'forges', 'pacing'] as const

export function createRegistry(plugins: readonly Plugin[]): Registry {
  const entries = KINDS.map((kind) => [kind, plugins.flatMap((plugin): readonly unknown[] => plugin[kind] ?? [])])
  return Object.fromEntries(entries) as Registry
}

const loaded = new WeakMap<object, Promise<unknown>>()

/** For an entry that many files need: `import()` takes long even for a module that is loaded already. */
export function loadOnce<Loaded>(entry: { load(): Promise<Loaded> }): Promise<Loaded> {
  return getOrCreate(loaded, entry, () => entry.load()) as Promise<Loaded>
}

/** Loads an npm package, or a path relative to the project, that `plugins` names. */
export async function importPlugin(specifier: string, root: string): Promise<Plugin> {
  try {
    const [{ resolve }, contracts] = await Promise.all([import('import-meta-resolve'), import('../contracts/index.js')])
    const url = resolve(specifier, pathToFileURL(join(root, 'L10N.md')).href)
    const { default: exported } = (await import(url)) as { default?: Plugin | PluginFactory }
    const plugin = typeof exported === 'function' ? exported(contracts) : exported
    assertPlugin(plugin)
    return plugin
  } catch (cause) {
    const reason = String((cause as Error).message).split('\n')[0]
    throw new UsageError('PLUGIN_INVALID', `The plugin "${specifier}" cannot be loaded: ${reason}`, {
      file: 'L10N.md',
      hint: 'Install the package in this project, or correct its entry under `plugins`. A path starts with "./".',
      cause,
    })
  }
}

function assertPlugin(plugin: Plugin | undefined): asserts plugin is Plugin {
  const entries = KINDS.flatMap((kind): readonly { name: unknown; load: unknown }[] => plugin?.[kind] ?? [])

  if (entries.length === 0) throw new Error(`its default export has none of ${KINDS.join(', ')}`)
  if (!entries.every((entry) => typeof entry.name === 'string' && typeof entry.load === 'function')) {
    throw new Error('each of its entries needs a `name` and a `load` function')
  }
}
