import { readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { generatedFiles } from '../scripts/generated-files.js'
import { parseL10nDocument } from '../src/runtime/core/config/document.js'
import { settingsSchema } from '../src/runtime/core/config/schema.js'

it('the generated files are up to date; `npm run generate` rewrites them', () => {
  for (const [path, text] of Object.entries(generatedFiles())) expect(readFileSync(path, 'utf8')).toBe(text)
})

it('every command takes --json and has examples', () => {
  const { commands } = JSON.parse(readFileSync('oclif.manifest.json', 'utf8'))
  const lacking = Object.keys(commands).filter((id) => !commands[id].flags.json || !commands[id].examples?.length)

  expect(lacking).toEqual([])
})

it('the example configuration is valid, and shows every key', () => {
  const { settings, warnings } = parseL10nDocument('L10N.md', readFileSync('L10N.example.md'), settingsSchema)

  expect(warnings).toEqual([])
  expect(Object.keys(settings).sort()).toEqual(Object.keys(settingsSchema.shape).sort())
})
