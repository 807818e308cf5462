import { describe, expect, it } from 'vitest'
import {
  catalog,
  catalogProject,
  GERMAN,
  msgfmtErrors,
  numbered,
  SOURCE,
  translationsIn,
} from '../../support/catalogs.js'
import { hurriedClock } from '../../support/clock.js'
import { accent, type Exchange } from '../../support/simulator.js'

const sizes = (billed: Exchange[]) => billed.map(({ texts }) => texts.length)
const hintsOf = ({ body }: Exchange) =>
  body.messages
    .slice(1, -1)
    .map(({ content }) => content)
    .join()
const kites = { id: '%d kite', plural: '%d kites', comments: ['#, c-format'] }

/** Answers the first request in its own way. */
function once(answer: (exchange: Exchange) => string[] | { content: string; finishReason?: string }) {
  let used = false
  return (exchange: Exchange) => {
    if (used) return undefined
    used = true
    return answer(exchange)
  }
}

describe('batches', () => {
  it('hold 8 strings and 8,000 bytes, and a larger string goes alone and whole', async () => {
    const huge = 'Many words. '.repeat(800).trim()
    const { sim, run } = await catalogProject([...numbered(20), huge])
    await run()

    expect(sizes(sim.ledger.billed).sort()).toEqual([1, 4, 8, 8])
    expect(sim.ledger.billed.map(({ texts }) => texts)).toContainEqual([huge])
  })

  it('are shared by small files, which ask for an identical input once', async () => {
    const { sim, project, run } = await catalogProject(['Open', 'Close'], {
      files: { 'po/other.pot': catalog(['Open', 'Quit', { id: 'Open', context: 'adjective' }]) },
    })
    await run()

    expect(sim.ledger.billed.map(({ items }) => items)).toEqual([
      [{ text: 'Open' }, { text: 'Close' }, { text: 'Quit' }, { text: 'Open', context: 'adjective' }],
    ])
    expect(translationsIn(project.read('po/de/other.po')).Open).toEqual(['Ópén'])
  })

  it("keep a message's forms together, each with its numbers, under one system message", async () => {
    const { sim, project, run } = await catalogProject([...numbered(5), kites], { settings: { targets: ['ar'] } })
    await run()

    const plural = sim.ledger.billed.find(({ texts }) => texts.includes('%d kite'))!
    expect(plural.items.map(({ count }) => count)).toEqual(['0', '1', '2', '3,4,103', '11,12,21', '100,101,200'])
    expect(new Set(sim.ledger.billed.map(({ body }) => body.messages[0]!.content)).size).toBe(1)
    expect(msgfmtErrors(project.path('po/ar/app.po'))).toBe('')
  })
})

describe('bad replies', () => {
  it.each([
    ['lacks an item', ({ texts }: Exchange) => texts.toSpliced(1, 1).map(accent)],
    ['is cut short', () => ({ content: '["Réd", "Gré', finishReason: 'length' })],
    ['is prose', () => ({ content: 'Here you go!' })],
  ])('one that %s gives nothing, and is asked again with the reason', async (_, answer) => {
    const { sim, run, german } = await catalogProject(['Red', 'Green', 'Blue'], { provider: { answer: once(answer) } })
    await run()

    expect(german()).toEqual({ Red: ['Réd'], Green: ['Gréén'], Blue: ['Blúé'] })
    expect(sizes(sim.ledger.billed)).toEqual([3, 3])
    expect(hintsOf(sim.ledger.billed[1]!)).toContain('rejected')
  })

  it('only the strings that failed are asked again', async () => {
    const { sim, run, german } = await catalogProject(['Red', 'Hi {{name}}'], {
      provider: { answer: once(() => ['Rot', 'Hallo {{Name}}']) },
    })
    await run()

    expect(german()).toEqual({ Red: ['Rot'], 'Hi {{name}}': ['Hí {{name}}'] })
    expect(sim.ledger.billed[1]!.texts).toEqual(['Hi {{name}}'])
    expect(hintsOf(sim.ledger.billed[1]!)).toContain('lacks {{name}}')
  })

  it('forms packed into one string are never written', async () => {
    const { run, german } = await catalogProject([kites], {
      provider: { answer: once(() => ['%d aquilone|%d aquiloni']) },
    })
    await run()

    expect(german()).toEqual({ '%d kite': ['%d kíté', '%d kítés'] })
  })

  it('a code fence around the reply, or around a string, stays out of the file', async () => {
    const content = `\`\`\`json\n${JSON.stringify(['```text\nHallo\n```'])}\n\`\`\``
    const { run, german } = await catalogProject(['Hello'], { provider: { answer: () => ({ content }) } })
    await run()

    expect(german()).toEqual({ Hello: ['Hallo'] })
  })

  it('a batch that fails twice is split, down to the message that spoils it', async () => {
    const answer = ({ texts }: Exchange) => (texts.includes('Message number 5') ? { content: 'No.' } : undefined)
    const { sim, project, run, german } = await catalogProject(numbered(16), { provider: { answer } })
    const result = await run()

    const spoiled = sim.ledger.billed.filter(({ texts }) => texts.includes('Message number 5'))
    expect(sizes(spoiled)).toEqual([8, 8, 4, 4, 2, 2, 1, 1, 1])
    expect(sim.strings().filter((text) => text === 'Message number 12')).toHaveLength(1)

    const line = project.read(SOURCE).split('\n').indexOf('msgid "Message number 5"') + 1
    expect(result).toMatchObject({
      exitCode: 1,
      problems: [{ code: 'UNIT_REJECTED', file: SOURCE, line }],
      files: [{ outcome: 'partial', pending: 1 }],
    })
    expect(Object.keys(german())).toEqual(numbered(16).toSpliced(5, 1))

    sim.options.answer = undefined
    expect(await run()).toMatchObject({ exitCode: 0 })
    expect(sim.strings()).toEqual(['Message number 5'])
  })

  it('a model that never answers in JSON is given up long before every batch has been split', async () => {
    const { sim, run } = await catalogProject(numbered(800), { provider: { answer: () => ({ content: 'Gladly!' }) } })

    expect(await run()).toMatchObject({ exitCode: 1, reason: { code: 'MODEL_UNUSABLE' } })
    expect(sim.ledger.requests).toBeLessThan(600)
  })

  it('a run through errors, resets, malformed and mangled replies ends as a clean one does', async () => {
    const entries = numbered(150).map((text, index) =>
      index % 10
        ? `%(who)s: ${text}`
        : { id: `%(n)d ${text}`, plural: `%(n)d of ${text}`, comments: ['#, python-format'] },
    )
    const settings = { targets: ['de', 'pl', 'ja', 'ar'] }
    const clean = await catalogProject(entries, { settings })
    const faulty = await catalogProject(entries, {
      settings,
      provider: { errors: 0.05, resets: 0.02, malformed: 0.05, mangled: 0.05 },
    })

    await clean.run()
    expect(await faulty.run({}, { clock: hurriedClock() })).toMatchObject({ exitCode: 0 })
    expect(faulty.sim.ledger.requests).toBeGreaterThan(clean.sim.ledger.requests)
    expect(faulty.project.snapshot()).toEqual(clean.project.snapshot())
    expect(settings.targets.map((locale) => msgfmtErrors(faulty.project.path(`po/${locale}/app.po`)))).toEqual([
      '',
      '',
      '',
      '',
    ])
  })
})

describe('the glossary', () => {
  const glossary = { keep: ['Acme'], terms: { workspace: { de: 'Arbeitsbereich' }, invoice: { de: 'Rechnung' } } }

  it('sends only the terms of a batch, enforces those to keep, and reports a missing fixed one', async () => {
    const answer = once(() => ['Die Akme-Bereiche', 'Ihre Arbeitsbereiche'])
    const { sim, run, german } = await catalogProject(['The Acme workspace', 'Your workspaces'], {
      settings: { glossary },
      provider: { answer: (exchange) => answer(exchange) ?? ['Der Acme-Raum'] },
    })
    const { reviews, exitCode } = await run()

    expect(hintsOf(sim.ledger.billed[0]!)).toBe(
      'Do not translate: ["Acme"]\nGlossary: {"workspace":"Arbeitsbereich"}\nTranslate these items to German:',
    )
    expect(german()['The Acme workspace']).toEqual(['Der Acme-Raum'])
    expect([exitCode, reviews]).toMatchObject([0, [{ code: 'GLOSSARY_TERM', file: GERMAN }]])
  })

  it.each([
    ['row numbers', 'id,term,de\n1,Acme,\n2,workspace,Arbeitsbereich\n'],
    ['commas', 'term,de,fr\nAcme,,\nworkspace,Arbeitsbereich,espace\n'],
    [
      'a spreadsheet',
      '\uFEFFOur terms;;\r\n\r\nTerm; DE ;comment\r\nAcme;;"a name; keep"\r\n;;\r\n workspace ;"Arbeitsbereich";\r\n',
    ],
  ])('is read from a CSV file with %s', async (_, csv) => {
    const { sim, run } = await catalogProject(['The Acme workspace'], {
      settings: { glossary: 'terms.csv' },
      files: { 'terms.csv': csv },
      provider: { answer: () => ['Acme'] },
    })
    await run()

    expect(hintsOf(sim.ledger.billed[0]!)).toBe(
      'Do not translate: ["Acme"]\nGlossary: {"workspace":"Arbeitsbereich"}\nTranslate these items to German:',
    )
  })
})

it('a glossary whose columns are not named after locales is refused', async () => {
  const { run } = await catalogProject(['Open'], {
    settings: { glossary: 'terms.csv' },
    files: { 'terms.csv': 'term,German\nopen,offen\n' },
  })
  await expect(run()).rejects.toMatchObject({
    code: 'GLOSSARY_INVALID',
    file: 'terms.csv',
    message: expect.stringContaining('German'),
  })
})

describe('estimates and budgets', () => {
  it('--dry-run calls nothing, writes nothing, and comes close to what is then billed', async () => {
    const providers = { openai: { price: { input: 2, output: 8 } } }
    const { sim, project, run } = await catalogProject([...numbered(60), kites], {
      settings: { targets: ['de', 'ar'], providers },
    })
    const before = project.snapshot()
    const { total } = await project.json('translate', '--dry-run')

    expect([sim.ledger.requests, project.snapshot(), project.workspace().hasDatabase()]).toEqual([0, before, false])

    const { usage } = await run()
    expect(total.requests).toBe(sim.ledger.requests)
    for (const field of ['inputTokens', 'outputTokens', 'cost'] as const)
      expect(Math.abs(total[field] / usage[field]! - 1)).toBeLessThan(0.05)
  })

  it('--max-tokens stops within the budget, and the next run pays only for the rest', async () => {
    const { sim, run } = await catalogProject(numbered(80))
    const stopped = await run({ maxTokens: 800 })
    const first = sim.strings()

    expect(stopped).toMatchObject({
      status: 'stopped',
      exitCode: 1,
      reason: { code: 'TOKEN_BUDGET_REACHED' },
      continuation: undefined,
    })
    expect(first.length).toBeGreaterThan(0)
    expect(sim.ledger.inputTokens + sim.ledger.outputTokens).toBeLessThanOrEqual(800)

    await run()
    expect([...first, ...sim.strings()].sort()).toEqual(numbered(80).sort())
  })
})
