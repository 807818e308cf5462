// After a small edit of a large source, nearly all of each output is as the last run left it. Such a target is inspected
// on an excerpt of its three files: the blocks around the edit, and their lock lines. Anything unexpected, and the whole
// files are inspected instead.
import type { Unit } from '../../../contracts/index.js'
import { getOrCreate } from '../../../core/collections.js'
import { decodeText } from '../../../core/files/text.js'
import { unlessUnreadable } from '../../../core/problems.js'
import { loadOnce } from '../../../core/registry.js'
import { Lock, latestAgeOf } from '../../locks/lock.js'
import { formatLock, idOfLine, type LockEntry, linesOfLock, parseLock, salvageLock } from '../../locks/lockfile.js'
import type { Target } from '../../targets/target.js'
import type { FindingsCache, LastSettled } from '../findings-cache.js'
import { type Inspection, type Inspector, isSettled, type TargetFiles } from '../inspect.js'
import { withKeySettings } from '../key-settings.js'
import { parseFile } from '../parsed-file.js'
import { type Tally, tallyOf } from '../tally.js'
import { abridgedFormat, type BlockFormat, type Excerpt, excerptOf } from './abridged-format.js'
import { Abridgement } from './abridgement.js'
import { blocksIn } from './block-map.js'
import type { Rest } from './rest.js'
import { SourceEdit } from './source-edit.js'

export class Excerpts {
  readonly #edits = new Map<string, SourceEdit | undefined>()

  constructor(
    private readonly inspector: Inspector,
    private readonly findings: FindingsCache,
  ) {}

  /** As `Inspector.inspect`, on an excerpt where that is possible. */
  async inspect(target: Target): Promise<Inspection> {
    const settled = unlessUnreadable(() => this.findings.lastSettled(target))
    const format = settled && ((await loadOnce(target.format)) as BlockFormat)

    return (format && unlessUnreadable(() => this.#inPart(target, format, settled))) ?? this.inspector.inspect(target)
  }

  #inPart(target: Target, plain: BlockFormat, settled: LastSettled): Inspection | undefined {
    const { inspector } = this
    const edit = this.#editOf(target, plain, settled)
    const blocks = blocksIn(settled.blocks)
    const abridged = edit?.abridgedFor(blocks)
    if (!edit || !abridged) return undefined

    const file = { path: target.output, locale: target.locale }
    const { text, style } = decodeText(settled.output, plain.encodingOf?.(settled.output))
    const excerpt = excerptOf(plain, Abridgement.of(text, blocks, abridged.isCut), file)
    const inPart = abridgedFormat(plain, [abridged.before, abridged.after, excerpt], file)
    const format = withKeySettings(inPart, target, inspector.isPseudo(target))

    const source = inspector.readSource(target, plain)
    const output = { bytes: settled.output, style, isEmpty: false, parsed: excerpt.parsed }
    const filesWith = ({ parsed }: Excerpt): TargetFiles => ({ target, format, output, source: { ...source, parsed } })
    const { entries, lockLines } = divideLock(settled.lockText, abridged.cutIds, target.lock)

    // The whole was settled, so a faithful excerpt of it is too.
    const before = inspector.examine(filesWith(abridged.before), entries)
    if (!isSettled({ ...before, lockText: formatLock(entries) })) return undefined

    const rest: Rest = {
      lockLines,
      latestAge: latestAgeOf(salvageLock(lockLines.filter((line) => line.includes(' former:')).join('\n'))),
      tally: subtract(settled.tally, tallyOf(before)),
      samples: new Map(settled.samples.map((sample, at) => [settled.keys[at] ?? '', sample])),
      sourceUnits: edit.units,
    }
    return { ...inspector.examine({ ...filesWith(abridged.after), rest }, entries), lockText: settled.lockText }
  }

  /** One comparison serves all locales. Undefined if the earlier source is no longer at hand. */
  #editOf(target: Target, format: BlockFormat, { sourceHash, readSource }: LastSettled): SourceEdit | undefined {
    return getOrCreate(this.#edits, `${target.format.name} ${target.source} ${sourceHash}`, () => {
      const earlier = readSource()
      if (!earlier) return undefined

      const file = { path: target.source, locale: target.policy.brief.sourceLocale }
      const textOf = (bytes: Buffer): string => decodeText(bytes, format.encodingOf?.(bytes)).text
      const [before, after] = [
        parseFile(format, earlier, file.path, file.locale),
        this.inspector.readSource(target, format),
      ]
      const alone = { target: undefined, sourceLocale: file.locale, locale: target.locale, locked: new Lock([]) }
      const unitsOf = (source: unknown): readonly Unit[] => format.read({ ...alone, source }).units

      return new SourceEdit(format, file, unitsOf, {
        before: { text: textOf(before.bytes), parsed: before.parsed },
        after: { text: textOf(after.bytes), parsed: after.parsed },
      })
    })
  }
}

function divideLock(
  lockText: string,
  cutIds: ReadonlySet<string>,
  path: string,
): { entries: LockEntry[]; lockLines: string[] } {
  const kept: string[] = []
  const lockLines: string[] = []
  for (const line of linesOfLock(lockText)) (cutIds.has(idOfLine(line)) ? lockLines : kept).push(line)

  return { entries: parseLock(kept.join('\n'), path), lockLines }
}

function subtract(whole: Tally, part: Tally): Tally {
  const rest = { ...whole }
  for (const field of Object.keys(rest) as (keyof Tally)[]) rest[field] -= part[field]

  return rest
}
