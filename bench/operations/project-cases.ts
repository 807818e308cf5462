// The cases of the operations that work on the project's files.
import { exportUnits } from '../../src/runtime/runs/exchange/operations.js'
import { startTranslation } from '../../src/runtime/runs/operations.js'
import { approveUnits } from '../../src/runtime/runs/review/operations.js'
import type { Call, Case } from './cases.js'
import { OUTPUT } from './workspace.js'

const forKey = (action: string, key: string): Call => [{ keys: [key] }, `review ${action} --key ${key}`]

export const PROJECT_CASES: Record<string, Case> = {
  'project.status': () => [{}, 'status'],
  'project.check': () => [{}, 'check'],
  'project.estimate': () => [{}, 'translate --dry-run'],
  'project.prune': () => [{}, 'prune'],

  'runs.start'(bench) {
    bench.reword()
    return [{}, 'translate']
  },
  'runs.launch': () => [{}],
  'runs.list': () => [{}, 'runs list'],
  'runs.failures': () => [{}],
  'runs.show': ({ runId: id }) => [{ id }, `runs show ${id}`],
  'runs.cancel': ({ runId: id }) => [{ id }, `runs cancel ${id}`],

  'eval.estimate': () => [{}, 'eval --dry-run'],
  'eval.run': () => [{}, 'eval'],

  'review.choices': () => [{}],
  'review.list': () => [{ limit: 50 }, 'review list'],
  'review.list (one file)': () => [{ paths: [OUTPUT], limit: 50 }, `review list ${OUTPUT}`],
  'review.list (a search)': () => [{ search: '0.13', limit: 50 }, 'review list --search 0.13'],
  'review.show': () => [{ file: OUTPUT, locale: 'de', key: 'key0_499' }],
  'review.approve': (bench) => forKey('approve', bench.newKey('model')),
  async 'review.unapprove'(bench) {
    const key = bench.newKey('model')
    await bench.perform(approveUnits, { keys: [key] })
    return forKey('unapprove', key)
  },
  'review.edit'(bench) {
    const [key, text] = [bench.newKey('model'), bench.name()]
    return [{ keys: [key], text }, `review edit --key ${key} --text ${text}`]
  },
  'review.redo': (bench) => forKey('redo', bench.newKey('model')),
  async 'review.restore'(bench) {
    const key = bench.newKey('person')
    bench.reword(key)
    await bench.perform(startTranslation, {})
    return forKey('restore', key)
  },
  'review.export': () => [{}, 'review export'],
  async 'review.import'(bench) {
    const key = bench.newKey('person')
    const exported = await bench.perform(exportUnits, { paths: [OUTPUT], format: 'csv' })
    const content = exported.content.replace(
      `den Ordner ${key.slice(3).replace('_', '.')},`,
      `das Fach ${bench.name()},`,
    )

    bench.write('back.csv', content)
    return [{ content }, 'review import back.csv']
  },
}
