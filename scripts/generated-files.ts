import { readFileSync } from 'node:fs'
import type { Command, Interfaces } from '@oclif/core'
import * as z from 'zod'
import { overlaySchema, settingsSchema } from '../src/runtime/core/config/schema.js'

/** The text that each generated file should have, by path. */
export function generatedFiles(): Record<string, string> {
  return { 'l10n.schema.json': frontMatterSchema(), 'docs/commands.md': commandReference() }
}

function frontMatterSchema(): string {
  const schema = settingsSchema
    .extend({ locale: overlaySchema.shape.locale })
    .meta({ title: 'The front matter of L10N.md and its overlays' })
  return `${JSON.stringify(z.toJSONSchema(schema, { io: 'input', target: 'draft-7' }), null, 2)}\n`
}

function commandReference(): string {
  const manifest = JSON.parse(readFileSync('oclif.manifest.json', 'utf8')) as Interfaces.Manifest
  const commands = Object.values(manifest.commands)
    .filter(({ hidden }) => !hidden)
    .sort((a, b) => (a.id < b.id ? -1 : 1))

  return [
    '# Commands',
    'Made from the commands by `npm run generate`. Every command also takes `--json`, which prints one JSON document on stdout.',
    ...commands.flatMap(describe),
  ]
    .join('\n\n')
    .concat('\n')
}

function describe({ id, summary, description, args, flags, examples = [], strict }: Command.Cached): string[] {
  const name = `dragoman ${id.replaceAll(':', ' ')}`
  const operands = Object.values(args).map((arg) => ({ ...arg, label: arg.name.toUpperCase() }))
  const usage = operands.map(({ label, required }, index) => {
    const operand = strict === false && index === operands.length - 1 ? `${label}…` : label
    return required ? ` ${operand}` : ` [${operand}]`
  })

  const rows = [
    ...operands.map(({ label, description: text }) => [label, text]),
    ...Object.values(flags)
      .filter((flag) => flag.name !== 'json' && !flag.hidden)
      .map((flag) => {
        const isSwitch = flag.type === 'boolean'
        const label = `${flag.char ? `-${flag.char}, ` : ''}--${isSwitch && flag.allowNo ? '[no-]' : ''}${flag.name}${isSwitch ? '' : ` ${flag.options?.join('|') ?? 'VALUE'}`}`
        return [
          label,
          `${flag.description ?? flag.summary}${isSwitch || flag.default === undefined ? '' : ` (default: ${flag.default})`}`,
        ]
      }),
  ].map(([label, text]) => `| ${[`\`${label}\``, text ?? ''].map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`)

  const lines = examples.map((example) =>
    (typeof example === 'string' ? example : example.command).replaceAll('<%= config.bin %>', 'dragoman'),
  )
  return [
    `## \`${name}${usage.join('')}\``,
    [`${summary}.`, description].filter(Boolean).join(' '),
    ...(rows.length > 0 ? [['| Option | Does |', '|---|---|', ...rows].join('\n')] : []),
    ['```sh', ...lines, '```'].join('\n'),
  ]
}
