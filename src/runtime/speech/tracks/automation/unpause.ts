// Resumes waiting or blocked automatic translation once the settings or key that it failed with have changed.
import { isDeepStrictEqual } from 'node:util'
import { getOrCreate } from '../../../core/collections.js'
import { fingerprint } from '../../../core/digest.js'
import { type Database, transact } from '../../../core/store/sqlite/database.js'
import type { Workspace } from '../../../core/workspace.js'
import { resolveModel } from '../../../translator/providers/model.js'
import { type ChoiceContext, choose, dependsOn, type TranslatorChoice } from '../choice.js'
import { readDefaults } from '../defaults.js'
import { isAutomatic, readOwnSettings } from '../settings.js'
import { type OwnedRow, ownedPages, transition } from './records.js'
import { type Basis, disabled, isOwned, mayBeFixed, restarted } from './state.js'

export async function readSurroundings(workspace: Workspace): Promise<ChoiceContext> {
  const { providers } = await workspace.registry()
  return { providers, defaults: readDefaults(workspace), env: workspace.env }
}

/** `choice` is undefined when L10N.md could not be read. */
export async function basisOf(workspace: Workspace, choice: TranslatorChoice | undefined): Promise<Basis> {
  return {
    settings: fingerprint(choice),
    account: choice ? await accountOf(workspace, choice).catch(() => null) : null,
  }
}

async function accountOf(workspace: Workspace, choice: TranslatorChoice): Promise<string> {
  const { connectProvider } = await import('../../../translator/open-translator.js')
  const { providers } = await workspace.registry()
  const model = resolveModel(choice.modelId, providers, { [choice.provider]: choice.providerSettings ?? {} })

  const provider = await connectProvider(workspace, { model, localOnly: choice.localOnly, download: false })
  await provider.close?.()
  return fingerprint(provider.endpoint?.href, provider.secret)
}

/** Compares each failure's settings and credential with those now in force, and wakes it if they differ. Contacts nothing. */
export async function unpauseWhereFixed(workspace: Workspace, database: Database, onlySession?: string): Promise<void> {
  for (const page of ownedPages(database, onlySession)) {
    const tried = page.filter(({ automation }) => automation.basis)
    if (tried.length === 0) continue

    // An L10N.md that cannot be read has fixed nothing.
    const surroundings = await readSurroundings(workspace).catch(() => undefined)
    if (!surroundings) return

    const bases = new Map<string, Promise<Basis>>()
    const changed: OwnedRow[] = []
    for (const row of tried) {
      const choice = choose(row.own, surroundings)
      const now = await getOrCreate(bases, JSON.stringify(choice), () => basisOf(workspace, choice))
      const isOn = row.own.auto_translate ?? surroundings.defaults.settings.sessions?.auto_translate

      if (!isOn || mayBeFixed(row.automation.basis ?? now, now)) changed.push(row)
    }
    if (changed.length > 0) transact(database, () => wakeUnchanged(workspace, database, changed))
  }
}

/** A record that has moved on since its page was read is left alone. */
function wakeUnchanged(workspace: Workspace, database: Database, rows: readonly OwnedRow[]): void {
  for (const { sessionId, automation } of rows) {
    transition(database, sessionId, (before) => {
      if (!isDeepStrictEqual(before, automation)) return before
      return isAutomatic(workspace, readOwnSettings(database, sessionId)) ? restarted(before) : disabled(before)
    })
  }
}

/** For a fix that cannot be seen from here, such as added credit. Returns how many sessions it woke. */
export async function wakeProvider(workspace: Workspace, database: Database, provider: string): Promise<number> {
  let woken = 0

  for (const page of ownedPages(database)) {
    const surroundings = await readSurroundings(workspace)

    transact(database, () => {
      for (const { sessionId } of page) {
        const choice = choose(readOwnSettings(database, sessionId), surroundings)
        if (!dependsOn(choice, provider, surroundings.providers)) continue

        const after = transition(database, sessionId, (before) =>
          before && isOwned(before) ? restarted(before) : before,
        )
        if (after?.state === 'pending') woken++
      }
    })
  }
  return woken
}
