import { describe, expect, it } from 'vitest'
import { l10n } from '../../../support/project.js'
import { reviewing } from './desk.js'

const FILES = {
  'en/app.json': { lost: 'The receipt is lost', twin: 'Lost', pay: 'You can pay later' },
  'de/app.json': { lost: 'Bon verschwunden', twin: 'Bon verschwunden', pay: 'Du kannst später zahlen' },
  'en/shelf.json': { print: 'Print a receipt' },
  'de/shelf.json': { print: 'Beleg drucken' },
  'private/L10N.md': l10n({ local_only: true, sources: { 'en.json': '{locale}.json' } }),
  'private/en.json': { plan: 'Your secret receipt' },
  'private/de.json': { plan: 'Dein geheimer Beleg' },
}

describe('the request of a redo', () => {
  it("shows the project's terms and form of address, but neither the rejected text nor a private one", async () => {
    const desk = await reviewing(FILES)
    desk.sim.reset()
    await desk.redo({ keys: ['lost'] })

    const { messages } = desk.sim.ledger.billed[0]!.body
    const shown = messages.flatMap(({ role, content }) => (role === 'assistant' ? content : [])).join()

    expect(shown).toContain('Beleg drucken')
    expect(shown).toContain('Du kannst später zahlen')
    expect(shown).not.toMatch(/Bon verschwunden|geheim/)
  })
})
