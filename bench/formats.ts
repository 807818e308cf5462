// Translates one file of many strings in each format, and compares the command's processor time with JSON's.
// Usage: npm run build && npx tsx bench/formats.ts [STRINGS] [RUNS]
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { execa } from 'execa'
import { accent, startSimulator } from '../test/support/simulator.js'

interface Shape {
  file: string
  head: string
  entry(key: string, text: string): string
  tail: string
}

const REPORT_TIME =
  'data:text/javascript,process.on("exit",()=>{const t=process.cpuUsage();console.error((t.user+t.system)/1e6)})'

const SHAPES: Record<string, Shape> = {
  JSON: { file: 'app.json', head: '{\n', entry: (key, text) => `  "${key}": "${text}",\n`, tail: '  "last": 1\n}\n' },
  '.NET': {
    file: 'app.resx',
    head: '<root>\n',
    entry: (key, text) => `  <data name="${key}" xml:space="preserve">\n    <value>${text}</value>\n  </data>\n`,
    tail: '</root>\n',
  },
  Qt: {
    file: 'app.ts',
    head: '<TS version="2.1" language="en">\n<context>\n    <name>App</name>\n',
    entry: (key, text) =>
      `    <message>\n        <location filename="${key}.cpp" line="1"/>\n        <source>${text}</source>\n` +
      '        <translation type="unfinished"></translation>\n    </message>\n',
    tail: '</context>\n</TS>\n',
  },
  PHP: {
    file: 'app.php',
    head: '<?php\nreturn [\n',
    entry: (key, text) => `    '${key}' => '${text}',\n`,
    tail: '];\n',
  },
  JavaScript: {
    file: 'app.js',
    head: 'export default {\n',
    entry: (key, text) => `  ${key}: '${text}',\n`,
    tail: '}\n',
  },
  TOML: { file: 'app.toml', head: '', entry: (key, text) => `[${key}]\nother = "${text}"\n\n`, tail: '' },
}

const [strings = 20_000, runs = 3] = process.argv.slice(2).map(Number)
const textOf = (index: number): string => `Please check item ${index} before you leave`
const sim = await startSimulator()

async function secondsFor({ file, head, entry, tail }: Shape): Promise<number> {
  const root = mkdtempSync(join(tmpdir(), 'dragoman-formats-'))
  const entries = Array.from({ length: strings }, (_, index) => entry(`key${index}`, textOf(index)))

  try {
    mkdirSync(join(root, 'en'))
    writeFileSync(join(root, 'en', file), head + entries.join('') + tail)
    writeFileSync(
      join(root, 'L10N.md'),
      '---\nsource_language: en\nmodel: openai/sim\ntargets: [de]\nsources: { "en/*": "{locale}/{relpath}" }\n---\n',
    )

    const { stderr } = await execa(process.execPath, ['--import', REPORT_TIME, resolve('bin/run.js'), 'translate'], {
      cwd: root,
      env: { PATH: process.env.PATH, HOME: process.env.HOME, ...sim.env },
      extendEnv: false,
    })
    if (!readFileSync(join(root, 'de', file), 'utf8').includes(accent(textOf(strings - 1))))
      throw new Error(`${file} was not translated`)

    return Number(stderr.split('\n').at(-1))
  } finally {
    sim.reset()
    rmSync(root, { recursive: true, force: true })
  }
}

try {
  const best = new Map<string, number>()

  // The formats take turns, so that a busy spell of the machine falls on all of them.
  for (let run = 0; run < runs; run++) {
    for (const [name, shape] of Object.entries(SHAPES))
      best.set(name, Math.min(await secondsFor(shape), best.get(name) ?? Number.POSITIVE_INFINITY))
  }

  console.log('| Format | Processor time | Against JSON |\n|---|---|---|')
  for (const [name, seconds] of best)
    console.log(`| ${name} | ${seconds.toFixed(1)} s | ${(seconds / (best.get('JSON') ?? seconds)).toFixed(2)} |`)
} finally {
  await sim.close()
}
