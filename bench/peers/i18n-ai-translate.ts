import { join } from 'node:path'
import { accent } from '../../test/support/simulator.js'
import { lastUserText, type Setting, type Tool } from './tool.js'

/**
 * The fastest settings found that leave each text under its own message. Its own token limit lets a minute's worth go
 * at once, so it is spaced as if each request held a thousand tokens.
 */
function bestSettings({ rpm, tpm }: Setting) {
  if (tpm) return { concurrency: 32, languages: 1, batch: 32, gapMs: (60_000 * 1000) / tpm }
  if (rpm) return { concurrency: 16, languages: 4, batch: 64, gapMs: 60_000 / rpm }
  return { concurrency: 128, languages: 1, batch: 32, gapMs: 1 }
}

export const i18nAiTranslate: Tool = {
  name: 'i18n-ai-translate',
  version: '5.1.0',

  prepare(setting) {
    const { concurrency, languages, batch, gapMs } = bestSettings(setting)
    const command = [
      [join(setting.installed, 'build/i18n-ai-translate.js'), 'translate'],
      ['--input', 'locale/en', '--output-languages', ...setting.workload.locales, '--engine', 'chatgpt'],
      ['--concurrency', concurrency, '--language-concurrency', languages, '--batch-size', batch],
      ['--rate-limit-ms', Math.ceil(gapMs), '--skip-translation-verification', '--cache'],
    ]
    return { processes: [command.flat().map(String)] }
  },

  /** It sends one quoted string a line in a code fence. Any other rows ask for a review, which always passes. */
  respond(body) {
    const prompt = lastUserText(body)
    const rows = prompt.slice(prompt.indexOf('```\n') + 4, prompt.lastIndexOf('\n```')).split('\n')
    if (!rows[0]!.startsWith('"')) return 'ACK'

    return rows.map((row) => `"${accent(row.slice(1, -1))}"`).join('\n')
  },
}
