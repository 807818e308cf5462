// A huge run plans its later locales only when their turn comes.
import { expect, it } from 'vitest'
import { DragomanError } from '../../../src/runtime/contracts/index.js'
import { perform } from '../../../src/runtime/core/operation.js'
import { type Progress, silentReporter } from '../../../src/runtime/core/reporter.js'
import { SLICE_MESSAGES } from '../../../src/runtime/project/planning/slices.js'
import { estimateRun } from '../../../src/runtime/runs/estimate.js'
import { catalogProject } from '../../support/catalogs.js'
import { l10n } from '../../support/project.js'

/** German fills the first slice, with one text under many keys. French and Italian have only the small file. */
function hugeProject(locales = ['de', 'fr', 'it']) {
  const keys = Array.from({ length: SLICE_MESSAGES }, (_, index) => [`key${index}`, 'Open'])
  const files = {
    'big/L10N.md': l10n({ targets: ['de'], sources: { 'en.json': '{locale}.json' } }),
    'big/en.json': JSON.stringify(Object.fromEntries(keys)),
    'small/L10N.md': l10n({ targets: locales, sources: { 'en.json': '{locale}.json' } }),
    'small/en.json': '{"save": "Save", "quit": "Quit"}',
    'small/fr.json': '{"save": "Enregistrer"}',
  }
  return catalogProject([], { settings: { sources: {} }, files })
}

it('counts every slice from the start, and translates them all', async () => {
  const { sim, project, run } = await hugeProject()
  const bars: Progress[] = []

  const estimate = await perform(project.workspace(), estimateRun, {})
  expect(estimate.locales.map(({ locale, units }) => [locale, units])).toEqual([
    ['de', SLICE_MESSAGES + 2],
    ['fr', 1],
    ['it', 2],
  ])

  const result = await run({}, { reporter: { ...silentReporter, progress: (bar) => bars.push(bar) } })
  expect(bars.slice(0, 3).map(({ done, total }) => [done, total])).toEqual([
    [0, SLICE_MESSAGES + 2],
    [0, 1],
    [0, 2],
  ])
  expect(result).toMatchObject({ exitCode: 0, units: { translated: SLICE_MESSAGES + 5, adopted: 1 } })
  expect(sim.strings().sort()).toEqual(['Open', 'Quit', 'Quit', 'Quit', 'Save', 'Save'])
  expect(result.coverage.map(({ missing }) => missing)).toEqual([0, 0, 0])
  expect(JSON.parse(project.read('small/fr.json'))).toEqual({ save: 'Enregistrer', quit: 'Qúít' })
})

it('reports the files of a slice that was never begun as pending', async () => {
  const { run } = await hugeProject()
  const stop = new AbortController()
  const reporter = { ...silentReporter, progress: () => stop.abort(new DragomanError('INTERRUPTED', 'Stopped.')) }

  const { status, files } = await run({}, { reporter, signal: stop.signal })
  expect(status).toBe('stopped')
  expect(files.map(({ output, outcome, pending }) => [output, outcome, pending])).toEqual([
    ['big/de.json', 'pending', SLICE_MESSAGES],
    ['small/de.json', 'pending', 2],
    ['small/fr.json', 'pending', 1],
    ['small/it.json', 'pending', 2],
  ])
})

it('refuses a mistyped locale of a later slice before it asks for anything', async () => {
  const { sim, run } = await hugeProject(['de', 'fr', 'qzz'])

  await expect(run()).rejects.toMatchObject({ code: 'LOCALE_UNKNOWN' })
  expect(sim.strings()).toEqual([])
})
