// Makes the docs site among the fixtures with a built checkout of the release:
// npx tsx test/upgrade/make-site-fixture.ts CHECKOUT
import assert from 'node:assert/strict'
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { execa } from 'execa'
import { accent, startSimulator } from '../support/simulator.js'
import { FIXTURES } from './shop.js'

const [checkout] = process.argv.slice(2)
assert(checkout, 'Name a built checkout of 0.1.0.')

const ROOT = join(FIXTURES, 'site')

/** All that later releases read differently. */
const HOME = String.raw`---
title: The bakery
lang: en
tags: [
  bread
]
hero:
  tagline: Fresh bread every morning.
  actions:
    - text: Order
      link: /order/
---

Read [how to order](/order/) first.

## Simple loaves \{#loaves}

A loaf weighs \(m \times n\) in total.

\[
w = flour + water
\]

<FileTree>

- recipes
  - rye.md the oldest one

</FileTree>

<img srcset="small.png 1x, large.png 2x" alt="A loaf" />

{{< figure src="/oven.png" caption="The old oven" >}}

We close at noon.
`

const FILES = {
  'L10N.md': `---
source_language: en
model: openai/sim
targets: [de, fr, pl]
sources:
  "src/content/docs/*.md": "src/content/docs/{locale}/{relpath}"
---
`,
  'astro.config.mjs': 'export default {}\n',
  'src/content/docs/index.md': HOME,
  'src/content/docs/order.md': '---\ntitle: Orders\n---\n',
}

/** Made in German before the last run, and in French after it. Polish is all the model's. */
const CORRECTIONS = [
  ['lang: en', 'lang: own'],
  ['Fresh bread every morning.', 'Own tagline.'],
  ['text: Order', 'text: Own button'],
  ['link: /order/', 'link: /own/order/'],
  [`${accent('Read ')}[${accent('how to order')}](/order/)`, 'Own [link](/own/order/)'],
  [accent('Simple loaves'), 'Own heading'],
  [accent('recipes'), 'own-folder'],
  [accent('the oldest one'), 'own remark'],
  ['The old oven', 'Own caption'],
] as const

function correct(locale: string) {
  const path = join(ROOT, 'src/content/docs', locale, 'index.md')
  const text = CORRECTIONS.reduce(
    (page, [from, to]) => {
      assert(page.includes(from), `${path} lacks ${from}`)
      return page.replace(from, to)
    },
    readFileSync(path, 'utf8'),
  )

  writeFileSync(path, text)
}

rmSync(ROOT, { recursive: true, force: true })
for (const [path, text] of Object.entries(FILES)) {
  mkdirSync(dirname(join(ROOT, path)), { recursive: true })
  writeFileSync(join(ROOT, path), text)
}

const provider = await startSimulator()
const inProject = { cwd: ROOT, env: provider.env }
const translate = () => execa(process.execPath, [resolve(checkout, 'bin/run.js'), 'translate'], inProject)

await execa('git', ['init', '-q'], inProject)
await translate()
correct('de')
await translate()
correct('fr')

for (const path of ['.git', '.dragoman/state']) rmSync(join(ROOT, path), { recursive: true })
await provider.close()
