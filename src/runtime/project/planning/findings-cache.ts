// Most files are the same from one run to the next, and hashing one costs far less than parsing it.
import { hash } from 'node:crypto'
import type { Problem } from '../../contracts/index.js'
import { getOrCreate } from '../../core/collections.js'
import { digest } from '../../core/digest.js'
import type { Registry } from '../../core/registry.js'
import { StateCache } from '../../core/store/state-cache.js'
import type { Workspace } from '../../core/workspace.js'
import type { Destination } from '../delivery/destination.js'
import { siteIdentity } from '../ecosystems/site.js'
import { lockTextOf } from '../locks/lockfile.js'
import type { Target } from '../targets/target.js'
import type { Finding } from './findings.js'
import type { Inspection } from './inspect.js'
import type { Tally } from './tally.js'

export interface Findings {
  tally: Tally
  /** A run would leave the files as they are. */
  isSettled: boolean
  outputExists: boolean
  /** Left out until something has looked for them. */
  problems?: { faults: Finding[]; pending: Problem[]; unapproved: Problem[]; syntax?: string }
}

/** What findings were made from. It holds no parsed file. */
export interface Evidence {
  source: Buffer
  output: Buffer | undefined
  /** With LF line ends. */
  lockText: string | undefined
  linksToOthers: boolean
}

export function evidenceOf({ source, output, lockText, linksToOthers }: Inspection): Evidence {
  return { source: source.bytes, output: output?.bytes, lockText, linksToOthers }
}

/** The working tree and the branch each have a cache. */
interface Subject {
  destination: Pick<Destination, 'read'>
  selection: { publish: boolean }
}

/** What was found in each target's files, for as long as their bytes and the target's settings stay the same. */
export class FindingsCache {
  readonly #cache: StateCache<Findings & { neighbours?: string }>
  readonly #destination: Subject['destination']
  readonly #builtin: Registry
  readonly #sourceHashes = new Map<string, string>()

  constructor(workspace: Workspace, { destination, selection }: Subject) {
    this.#cache = new StateCache(workspace.stateDirectory, selection.publish ? 'branch-findings' : 'findings')
    this.#destination = destination
    this.#builtin = workspace.builtinRegistry()
  }

  get(target: Target): Findings | undefined {
    if (!this.#isBuiltin(target)) return undefined

    const read = (path: string): Buffer | undefined => this.#destination.read(path)
    const found = this.#cache.get(target.lock, () => {
      const source = getOrCreate(this.#sourceHashes, target.source, () => hashOf(read(target.source)))
      return fingerprintOf(target, source, read(target.output), lockTextOf(read(target.lock)))
    })

    return !found?.neighbours || found.neighbours === target.neighbours.identity ? found : undefined
  }

  set(target: Target, { source, output, lockText, linksToOthers }: Evidence, findings: Findings): void {
    // A project's own plugin can change unnoticed, and so can a lockfile that is read from git's history.
    if (!this.#isBuiltin(target) || (output && lockText === undefined)) return

    const neighbours = linksToOthers ? target.neighbours.identity : undefined
    this.#cache.set(target.lock, fingerprintOf(target, hashOf(source), output, lockText), { ...findings, neighbours })
  }

  save(): void {
    this.#cache.save()
  }

  /** A project's own syntaxes come before the built-in ones. */
  #isBuiltin({ format, syntax }: Target): boolean {
    return this.#builtin.formats.includes(format) && syntax.entries[0] === this.#builtin.syntaxes[0]
  }
}

function hashOf(content: Buffer | string = ''): string {
  return hash('sha256', content, 'base64url')
}

function fingerprintOf(
  target: Target,
  sourceHash: string,
  outputBytes: Buffer | undefined,
  lockText: string | undefined,
): string {
  return digest(JSON.stringify([settingsOf(target), sourceHash, hashOf(outputBytes), hashOf(lockText)]))
}

/** All that an inspection depends on, apart from the target's files and neighbours. */
export function settingsOf(target: Target): string {
  const { source, output, locale, format, syntax, catalog, policy } = target
  const { brief, guidanceId, model, keys } = policy
  const settings = [source, output, locale, format.name, catalog, brief.sourceLocale, guidanceId, model?.id, keys]

  return JSON.stringify([settings, syntax.identity, siteIdentity(target)])
}
