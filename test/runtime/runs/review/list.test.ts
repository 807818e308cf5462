import { rmSync } from 'node:fs'
import { stripVTControlCharacters } from 'node:util'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { formatUnit } from '../../../../src/cli/print-units.js'
import { digest } from '../../../../src/runtime/core/digest.js'
import { perform } from '../../../../src/runtime/core/operation.js'
import { listUnits } from '../../../../src/runtime/runs/review/operations.js'
import { TextColumn } from '../../../../src/runtime/runs/review/tables/text-column.js'
import { catalogProject } from '../../../support/catalogs.js'
import { seededRandom } from '../../../support/simulator.js'
import { reviewing } from './desk.js'

const APP = { 'cart.empty': 'Your cart is empty', 'cart.pay': 'Pay {amount} <b>now</b>', bye: 'Goodbye' }
const keysOf = ({ units }: { units: { locale: string; key: string }[] }) =>
  units.map(({ locale, key }) => `${locale} ${key}`)

async function shop() {
  const desk = await reviewing(
    { 'en/app.json': APP, 'en/mail.json': { full: 'Your cart is full' }, 'de/app.json': { bye: 'TSCHÜS' } },
    { targets: ['de', 'fr'] },
  )
  desk.write({ 'en/app.json': { ...APP, bye: 'Goodbye!' } })
  await desk.run()
  return desk
}

describe('a list', () => {
  it('searches, filters, counts and pages through the whole project', async () => {
    const { list } = await shop()
    const bye = { file: 'de/app.json', locale: 'de', key: 'bye' }

    expect(keysOf(await list({ limit: 2 }))).toEqual(['de bye', 'de cart.empty'])
    expect(keysOf(await list({ search: 'tschüs' }))).toEqual(['de bye'])
    expect(keysOf(await list({ search: 'CART  is', locales: ['fr'] }))).toEqual(['fr cart.empty', 'fr full'])
    expect(keysOf(await list({ keys: ['*.pay', digest('full')], locales: ['de'] }))).toEqual(['de cart.pay', 'de full'])

    const page = await list({ states: ['machine'], locales: ['de'], offset: 1, limit: 1 })
    expect([keysOf(page), page]).toMatchObject([['de cart.pay'], { total: 3, counts: { flagged: 1, machine: 3 } }])

    const kept = await list({ states: ['machine'], locales: ['de'], order: 'file', keep: [bye], around: bye, limit: 2 })
    expect([keysOf(kept), kept]).toMatchObject([['de cart.pay', 'de bye'], { total: 4, offset: 1 }])
  })

  it.each([0, 60_000])('follows the files and the settings, when they were last changed %i ms before', async (age) => {
    const { list, project, write, approve } = await shop()
    const now = Date.now
    vi.spyOn(Date, 'now').mockImplementation(() => now() + age)
    onTestFinished(() => void vi.restoreAllMocks())

    const lock = '.dragoman/locks/en/app.json/fr.lock'
    const lockText = project.read(lock)
    const changes = [
      () => project.edit('de/app.json', 'Páy', 'Gíb'),
      () => approve({ keys: ['cart.pay'] }),
      () => project.write(lock, lockText),
      () => write({ 'en/mail.json': { full: 'Your bag is full' } }),
      () => write({ 'en/new.json': { a: 'Apple' } }),
      () => rmSync(project.path('fr/mail.json')),
      () => project.edit('L10N.md', '- fr', '- it'),
      () => project.write('de/mail.json', '{,}'),
      () => rmSync(project.path('en/mail.json')),
    ]

    for (const change of changes) {
      const before = await list()
      await change()

      expect(await list()).not.toEqual(before)
      expect(await list()).toEqual(await perform(project.workspace(), listUnits, {}))
    }
  })
})

it('shows a unit with all that helps to judge it', async () => {
  const { show, project } = await shop()
  const details = (key: string) => show({ file: 'de/app.json', locale: 'de', key })

  expect(await details('bye')).toMatchObject({
    unit: { flag: 'source-retouched' },
    earlier: { source: 'Goodbye', translation: 'TSCHÜS' },
    otherLocales: [{ locale: 'fr', state: 'machine' }],
  })

  expect((await details('cart.empty')).similar).toEqual([
    { source: 'Your cart is full', translation: 'Yóúr cárt ís fúll' },
  ])

  project.edit('de/app.json', '{amount}', 'viel')
  expect(await details('cart.pay')).toMatchObject({
    variables: ['{amount}', '<b>', '</b>'],
    findings: [{ code: 'missing-variable', message: 'It lacks {amount}.' }],
  })
  await expect(details('no')).rejects.toMatchObject({ code: 'UNIT_NOT_FOUND' })
})

it('a column finds just the rows that hold a text', () => {
  const random = seededRandom(Number(process.env.SEED ?? 1))
  const text = (longest: number) =>
    Array.from({ length: random() * longest }, () => ['a', 'B', 'ß', '😀', '\0'][Math.floor(random() * 5)]).join('')

  for (let round = 0; round < 300; round++) {
    const texts = Array.from({ length: random() * 8 }, () => text(6))
    const wanted = text(3).replaceAll('\0', '') || 'a'
    const column = new TextColumn(texts)

    expect(texts.map((_, row) => column.at(row))).toEqual(texts)
    expect([...column.search(new RegExp(wanted, 'gu'))]).toEqual(texts.map((own) => Number(own.includes(wanted))))
  }
})

it('finds a message with a context by its key as that is printed', async () => {
  const { project } = await catalogProject([{ id: 'Open', context: 'door' }, { id: 'Open', context: 'shop' }, 'Open'])
  const find = async (key: string) => (await perform(project.workspace(), listUnits, { keys: [key] })).units
  const [door] = await find('door*')
  const printed = /key +(.*)/.exec(stripVTControlCharacters(formatUnit(door)))![1]

  expect(printed).toBe('door | Open')
  for (const key of [printed, door.key, 'door | *']) expect(await find(key)).toEqual([door])
})
