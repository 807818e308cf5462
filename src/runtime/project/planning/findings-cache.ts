// Most files are the same from one run to the next, and hashing one costs far less than parsing it.
import { hash } from 'node:crypto'
import { localeKey, type Problem } from '../../contracts/index.js'
import { getOrCreate } from '../../core/collections.js'
import { digest } from '../../core/digest.js'
import type { Registry } from '../../core/registry.js'
import { StateCache } from '../../core/store/state-cache.js'
import type { Workspace } from '../../core/workspace.js'
import type { Destination } from '../delivery/destination.js'
import { siteIdentity } from '../ecosystems/site.js'
import { lockTextOf } from '../locks/lockfile.js'
import type { Target } from '../targets/target.js'
import type { Evidence, Offer } from './evidence.js'
import { mayHaveBlockMap } from './excerpts/block-map.js'
import { SettledFiles, type StoredOutput } from './excerpts/settled-files.js'
import type { Finding } from './findings.js'
import type { Tally } from './tally.js'
import type { Unapproved } from './unapproved.js'

export interface Findings {
  tally: Tally
  /** A run would leave the files as they are. */
  isSettled: boolean
  outputExists: boolean
  /** Left out until something has looked for them. */
  problems?: { faults: Finding[]; pending: Problem[]; unapproved?: Unapproved; syntax?: string }
}

/** A large target whose source alone has changed since it was settled. */
export interface LastSettled extends StoredOutput {
  output: Buffer
  lockText: string
  /** Undefined if that version of the source is no longer kept. */
  readSource(): Buffer | undefined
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
  /** A source, or a catalog of all locales, is in the evidence of many targets. */
  readonly #hashes = new WeakMap<Buffer, string>()
  /** Each locale's offers have a file of their own, which is read only when that locale has work. */
  readonly #offers = new Map<string, StateCache<string>>()
  readonly #openOffers: (locale: string) => StateCache<string>
  /** As they were last taken. */
  readonly #fingerprints = new Map<Target, string>()
  readonly #settledFiles: SettledFiles

  constructor(workspace: Workspace, { destination, selection }: Subject) {
    const prefix = selection.publish ? 'branch-' : ''

    this.#cache = new StateCache(workspace.stateDirectory, `${prefix}findings`)
    this.#openOffers = (locale) => new StateCache(workspace.stateDirectory, `${prefix}offers-${locale}`)
    this.#settledFiles = new SettledFiles(workspace.stateDirectory, prefix)
    this.#destination = destination
    this.#builtin = workspace.builtinRegistry()
  }

  get(target: Target): Findings | undefined {
    if (!this.#isBuiltin(target)) return undefined

    const read = (path: string): Buffer | undefined => this.#destination.read(path)
    const found = this.#cache.get(target.lock, () => {
      const source = getOrCreate(this.#sourceHashes, target.source, () => hashOf(read(target.source)))
      const output = target.output === target.source ? source : hashOf(read(target.output))
      const fingerprint = fingerprintOf(source, outputFingerprintOf(target, output, lockTextOf(read(target.lock))))

      this.#fingerprints.set(target, fingerprint)
      return fingerprint
    })

    return !found?.neighbours || found.neighbours === target.neighbours.identity ? found : undefined
  }

  /** Undefined unless the target is known to be settled. */
  offerOf(target: Target): Offer | undefined {
    const fingerprint = (): string => this.#fingerprints.get(target) ?? ''
    const findings = this.#fingerprints.has(target) ? this.#cache.get(target.lock, fingerprint) : this.get(target)
    const offer = findings?.isSettled && this.#offersFor(target).get(target.lock, fingerprint)

    return offer ? JSON.parse(offer) : undefined
  }

  lastSettled(target: Target): LastSettled | undefined {
    const lockText = this.#isBuiltin(target) ? lockTextOf(this.#destination.read(target.lock)) : undefined
    const output = lockText && mayHaveBlockMap(lockText) ? this.#destination.read(target.output) : undefined
    if (!lockText || !output) return undefined

    const settled = this.#settledFiles.outputOf(target, () => outputFingerprintOf(target, hashOf(output), lockText))
    if (!settled) return undefined

    const readSource = (): Buffer | undefined => this.#settledFiles.sourceOf(target, settled.sourceHash)
    return { ...settled, output, lockText, readSource }
  }

  set(target: Target, { source, output, lockText, linksToOthers, offer, settled }: Evidence, findings: Findings): void {
    // A project's own plugin can change unnoticed, and so can a lockfile that is read from git's history.
    if (!this.#isBuiltin(target) || (output && lockText === undefined)) return

    const neighbours = linksToOthers ? target.neighbours.identity : undefined
    const sourceHash = getOrCreate(this.#hashes, source, () => hashOf(source))
    const ofOutput = outputFingerprintOf(target, output === source ? sourceHash : hashOf(output), lockText)
    const fingerprint = fingerprintOf(sourceHash, ofOutput)

    this.#cache.set(target.lock, fingerprint, { neighbours, ...findings })
    if (offer !== undefined) this.#offersFor(target).set(target.lock, fingerprint, offer)
    if (settled) this.#settledFiles.save(target, ofOutput, { sourceHash, tally: findings.tally, ...settled }, source)
  }

  save(): void {
    this.#cache.save()
    for (const offers of this.#offers.values()) offers.save()
  }

  /** Saves the offers of these targets' locales, and frees their memory. */
  releaseOffers(targets: readonly Target[]): void {
    for (const locale of new Set(targets.map((target) => localeKey(target.locale)))) {
      this.#offers.get(locale)?.save()
      this.#offers.delete(locale)
    }
  }

  #offersFor({ locale }: Target): StateCache<string> {
    return getOrCreate(this.#offers, localeKey(locale), () => this.#openOffers(encodeURIComponent(localeKey(locale))))
  }

  /** A project's own syntaxes come before the built-in ones. */
  #isBuiltin({ format, syntax }: Target): boolean {
    return this.#builtin.formats.includes(format) && syntax.entries[0] === this.#builtin.syntaxes[0]
  }
}

function hashOf(content: Buffer | string = ''): string {
  return hash('sha256', content, 'base64url')
}

/** Of everything but the source. */
function outputFingerprintOf(target: Target, outputHash: string, lockText: string | undefined): string {
  return settingsOf(target) + outputHash + hashOf(lockText)
}

function fingerprintOf(sourceHash: string, outputFingerprint: string): string {
  return digest(sourceHash + outputFingerprint)
}

/** All that an inspection depends on, apart from the target's files and neighbours. */
export function settingsOf(target: Target): string {
  const { source, output, locale, format, syntax, catalog, policy } = target
  const { brief, guidanceId, model, keys } = policy
  const settings = [source, output, locale, format.name, catalog, brief.sourceLocale, guidanceId, model?.id, keys]

  return JSON.stringify([settings, syntax.identity, siteIdentity(target)])
}
