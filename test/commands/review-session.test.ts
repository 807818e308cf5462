// One reviewer's sitting, through each way in.
import { expect, it } from 'vitest'
import { perform } from '../../src/runtime/core/operation.js'
import { startTranslation } from '../../src/runtime/runs/operations.js'
import { listUnits } from '../../src/runtime/runs/review/operations.js'
import { config, hosted, push, stateOf } from '../runtime/publishing/hosted.js'
import type { Project } from '../support/project.js'
import { mcpClient } from '../support/service.js'
import { accent } from '../support/simulator.js'

const SOURCE = Object.fromEntries(Array.from({ length: 50 }, (_, index) => [`k${index}`, `Open door ${index} now`]))
const CORRECTED = { k3: 'Öffne Tür 3 jetzt', k7: '-7 = "Tür" auf' }
const REDONE = 'Mach Tür 9 auf'

type Act = (action: string, input: { key?: string; text?: string; note?: string }) => Promise<{ problems: unknown[] }>

function byCommand(project: Project, publish: boolean): Act {
  return (action, input) => {
    const flags = Object.entries(input).map(([name, value]) => `--${name}=${value}`)
    return project.json('review', action, '--locale=de', ...flags, ...(publish ? ['--publish'] : []))
  }
}

async function byMcp(project: Project, publish: boolean): Promise<Act> {
  const client = await mcpClient(project)

  return async (action, { key, ...rest }) => {
    const input = { locales: ['de'], keys: key ? [key] : [], publish, ...rest }
    const { structuredContent } = await client.callTool({ name: `review_${action}`, arguments: input })
    return structuredContent as { problems: unknown[] }
  }
}

it.each([
  ['the command', 'in the working tree', byCommand, false],
  ['MCP', 'on the translation branch', byMcp, true],
])(
  'what a reviewer does through %s %s is known to a fresh clone, and to --refresh',
  async (_, __, connect, publish) => {
    const { sim, user, clone } = await hosted({
      'L10N.md': config({ sources: { 'en.json': '{locale}.json' } }),
      'en.json': JSON.stringify(SOURCE, null, 2),
    })
    await perform(user.workspace(), startTranslation, { publish })
    const before = stateOf(user)
    const act = await connect(user, publish)

    sim.options.answer = () => [REDONE]
    for (const [key, text] of Object.entries(CORRECTED)) expect((await act('edit', { key, text })).problems).toEqual([])
    expect((await act('redo', { key: 'k9', note: 'Say du' })).problems).toEqual([])
    expect((await act('approve', {})).problems).toEqual([])
    expect((await act('unapprove', { key: 'k20' })).problems).toEqual([])

    if (publish) expect(stateOf(user)).toEqual(before)
    else push(user)

    const fresh = clone().workspace()
    const texts: Record<string, string> = { ...CORRECTED, k9: REDONE }
    expect((await perform(fresh, listUnits, { publish, order: 'file' })).units).toMatchObject(
      Object.entries(SOURCE).map(([key, source]) => ({
        key,
        translation: texts[key] ?? accent(source),
        state: key === 'k20' ? 'machine' : 'approved',
        author: key in CORRECTED ? 'person' : 'openai/sim',
      })),
    )

    sim.options.answer = undefined
    sim.reset()
    await perform(fresh, startTranslation, { publish, refresh: true, model: 'openai/other' })
    expect(sim.strings()).toEqual([SOURCE.k20])
  },
)
