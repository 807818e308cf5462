// Runs the real model, which the first run downloads.
import { execaSync } from 'execa'
import { beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest'
import { local } from '../../../../src/plugins/providers/local/index.js'
import { silentReporter } from '../../../../src/runtime/core/reporter.js'
import { systemClock } from '../../../../src/runtime/core/system-clock.js'
import { openModelStore } from '../../../../src/runtime/translator/models/model-store.js'
import { item } from './items.js'

const NEVER = new AbortController().signal
const store = openModelStore({ cwd: process.cwd(), env: process.env, reporter: silentReporter, clock: systemClock })
const LONG_TEXT = 'The server could not find the page that you asked for. '.repeat(2000)

beforeAll(() => store.ensure(local.models![0], NEVER))

async function connect({ model = '', models = store } = {}) {
  const provider = await local.connect({ name: 'local', model, settings: {}, env: {}, models })
  onTestFinished(() => provider.close!())

  return async (texts: string[], { locale = 'de', sourceLocale = 'en', signal = NEVER } = {}) => {
    const request = { sourceLocale, locale, items: texts.map(item), messages: [], expectedOutputTokens: 0 }
    return ((await provider.translate(request, signal)) as { strings: string[] }).strings
  }
}

function engineProcesses() {
  const { stdout } = execaSync('pgrep', ['-P', String(process.pid), '-f', 'local-engine'], { reject: false })
  return stdout.split('\n').filter(Boolean).map(Number)
}

describe('translation', () => {
  it.each([
    ['de_AT', 'Das Haus ist wunderbar.'],
    ['fr', 'La maison est merveilleuse.'],
    ['ro', 'Casa este minunată.'],
  ])('writes %s', async (locale, expected) => {
    expect(await (await connect())(['The house is wonderful.'], { locale })).toEqual([expected])
  })

  it('keeps variables, markup, lines and characters that the model lacks', async () => {
    const translate = await connect()

    expect(
      await translate([
        'Enter a new password for ⟦<b>⟧⟦%(name)s⟧⟦</b>⟧.',
        'The file is empty. Please choose another file.\nThank you! 🎉',
        'Welcome to Łódź',
        '⟦#⟧ days',
      ]),
    ).toEqual([
      expect.stringContaining('ein neues Passwort für <b>%(name)s</b>'),
      expect.stringMatching(/^Die Datei ist leer\. Bitte .*Datei.*\.\n.*Dank.*! 🎉$/),
      expect.stringMatching(/willkommen .* Łódź$/i),
      '# Tage',
    ])
  })

  it('writes the capitals that its vocabulary lacks', async () => {
    expect(await (await connect())(['Change my password', 'Open the file.'])).toEqual([
      expect.stringMatching(/^Ändern /),
      expect.stringMatching(/^Öffnen /),
    ])
  })

  it('gives a string the same translation alone and among others', async () => {
    const translate = await connect()
    const texts = [
      'Addition',
      'Change password',
      'None available',
      'Go',
      LONG_TEXT.slice(0, 54),
      'Run the selected action',
    ]
    const alone: string[] = []
    for (const text of texts) alone.push(...(await translate([text])))

    expect(await translate(texts)).toEqual(alone)
  })
})

describe('refusals', () => {
  it.each([
    [{ locale: 'ja' }, 'English to Japanese'],
    [{ sourceLocale: 'fr' }, 'French to German'],
  ])('names the alternatives for %j, and downloads nothing', async (locales, pair) => {
    const models = { ensure: vi.fn() }

    await expect((await connect({ models }))(['Hello'], locales)).rejects.toMatchObject({
      code: 'PROVIDER_CONFIG',
      retryable: false,
      message: expect.stringMatching(`${pair}.*German \\(de\\), French \\(fr\\) and Romanian`),
      hint: expect.stringContaining('ollama/'),
    })
    expect(models.ensure).not.toHaveBeenCalled()
  })

  it('lists the models for an unknown name', async () => {
    await expect(connect({ model: 'huge' })).rejects.toMatchObject({ hint: 'Choose from local, local/t5-base.' })
  })

  it('explains a runtime that cannot be loaded', async () => {
    const ensure = async (spec, signal) => ({
      ...(await store.ensure(spec, signal)),
      packages: { 'onnxruntime-node': '/missing' },
    })

    await expect((await connect({ models: { ensure } }))(['Hello'])).rejects.toMatchObject({
      code: 'MODEL_RUNTIME_FAILED',
    })
  })
})

describe('the engine process', () => {
  it('ends on an abort, and starts again for the next request', async () => {
    const translate = await connect()
    const stop = new AbortController()
    await translate(['Hello'])

    const running = translate([LONG_TEXT], { signal: stop.signal })
    setImmediate(() => stop.abort(new Error('stop')))
    await expect(running).rejects.toThrow('stop')
    await vi.waitFor(() => expect(engineProcesses()).toEqual([]), 30_000)

    expect(await translate(['The file is empty.'])).toEqual(['Die Datei ist leer.'])
  })

  it('is reported when it dies', async () => {
    await vi.waitFor(() => expect(engineProcesses()).toEqual([]), 30_000)
    const translate = await connect()
    await translate(['Hello'])

    const running = translate([LONG_TEXT])
    setImmediate(() => process.kill(engineProcesses()[0], 'SIGKILL'))

    await expect(running).rejects.toMatchObject({ code: 'MODEL_FAILED', message: expect.stringContaining('SIGKILL') })
  })
})
