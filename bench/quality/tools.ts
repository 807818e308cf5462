// Has one tool translate the sample of one project.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import type { Unit } from '../../src/runtime/contracts/index.js'
import type { Inspection } from '../../src/runtime/project/planning/inspect.js'
import type { Evaluation } from '../../src/runtime/runs/evaluation/result.js'
import { type Case, type Mode, SEED } from './cases.js'
import { hideInJson, hideInPages } from './hide.js'
import { inspectProject } from './project.js'

interface Sampled {
  inspection: Inspection
  unit: Unit
}

interface Setting {
  project: Case
  mode: Mode
  /** A configured working copy. */
  folder: string
  url: string
  inspections: readonly Inspection[]
  sample: readonly Sampled[]
}

/** Returns a translation for each unit of the sample, which is empty where the tool gave none. */
export type Translate = (setting: Setting) => Promise<string[]>

/** The peer shuffles its strings, and would never send the same request twice. */
const SEEDED_RANDOM = 'let s = 1; Math.random = () => (s = (s * 48271) % 2147483647) / 2147483647'

export function textOf(unit: Unit): string {
  return unit.forms.map(({ text }) => text).join('\n')
}

async function runNode(args: string[], folder: string, env: Record<string, string> = {}): Promise<string> {
  // The whole environment, so that no real key is used.
  const options = { cwd: folder, env: { PATH: process.env.PATH, HOME: folder, ...env }, extendEnv: false }
  const { all, stdout } = await execa(process.execPath, args, { ...options, all: true, reject: false, stdin: 'ignore' })

  writeFileSync(`${folder}.log`, all)
  return stdout
}

/** The `eval` command of the Dragoman that is built in `checkout`. It draws the same sample by itself. */
export function byEval(checkout: string): Translate {
  return async ({ project, folder, mode, sample }) => {
    const flags = [
      '--json',
      `--sample=${project.sample}`,
      `--seed=${SEED}`,
      ...(mode === 'new' ? ['--new-locale'] : []),
    ]
    const output = await runNode([join(checkout, 'bin/run.js'), 'eval', ...flags], folder)

    const { scores, exitCode }: Evaluation = JSON.parse(output)
    if (exitCode !== 0) throw new Error(`eval failed for ${project.name}: see ${folder}.log`)

    return sample.map(({ inspection, unit }) => {
      const scored = scores[0]?.units.find(({ file, key }) => file === inspection.target.output && key === unit.key)
      if (!scored) throw new Error(`eval drew another sample for ${project.name}. Is the build up to date?`)
      return scored.translation
    })
  }
}

/** An ordinary run of the Dragoman that is built in `checkout`. */
export function byTranslate(checkout: string): Translate {
  return async ({ project, folder, mode, inspections, sample }) => {
    const translate = (...flags: string[]) => runNode([join(checkout, 'bin/run.js'), 'translate', ...flags], folder)
    const units = sample.map(({ unit }) => unit)

    if (project.set === 'markdown') await hideInPages(folder, inspections, units, () => translate('--model=pseudo'))
    else for (const inspection of inspections) hideInJson(folder, inspection, units, mode)

    await translate()

    const after = await inspectProject(folder)
    return sample.map(({ inspection, unit }) => {
      const written = after.find(({ target }) => target.source === inspection.target.source)?.units
      return written?.find((own) => own.unit.key === unit.key)?.unit.translation?.forms.join('\n') ?? ''
    })
  }
}

/** It reads nothing of a locale's translations, so it gets the sample alone, under the project's keys. */
export function byPeer(installed: string): Translate {
  return async ({ project, folder, url, sample }) => {
    const [language] = project.locale.split('-') as [string]
    const messages = Object.fromEntries(sample.map(({ unit }) => [unit.key, textOf(unit)]))
    writeFileSync(join(folder, 'en.json'), JSON.stringify(messages, null, 2))

    const [prefix, suffix] = Object.values(messages).some((text) => text.includes('{{')) ? ['{{', '}}'] : ['{', '}']
    const command = [
      ['--import', `data:text/javascript,${encodeURIComponent(SEEDED_RANDOM)}`],
      [join(installed, 'build/i18n-ai-translate.js'), 'translate', '--input', join(folder, 'en.json')],
      ['--output-languages', language, '--engine', 'chatgpt', '--prompt-mode', 'json', '--batch-size', '8'],
      ['--templated-string-prefix', prefix, '--templated-string-suffix', suffix],
      ['--skip-translation-verification', '--concurrency', String(Math.ceil(sample.length / 8))],
    ]
    await runNode(command.flat(), folder, { OPENAI_API_KEY: 'none', OPENAI_BASE_URL: url })

    const translations = JSON.parse(readFileSync(join(folder, `${language}.json`), 'utf8'))
    return sample.map(({ unit }) => translations[unit.key] ?? '')
  }
}
