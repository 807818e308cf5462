// Bundles the CLI. Loading the start-up libraries file by file would take longer than a run with nothing to do.
import { createHash } from 'node:crypto'
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { basename } from 'node:path'
import { build } from 'esbuild'
import { execa } from 'execa'
import { licenceNotices } from './licences.js'

/** The libraries that an ordinary `translate` loads. The rest stay in node_modules. */
const BUNDLED = [
  '@formatjs/icu-messageformat-parser',
  '@intlify/message-compiler',
  '@oclif/core',
  'acorn',
  'acorn-jsx',
  'bottleneck',
  'debug',
  'diff',
  'drizzle-orm',
  'escape-string-regexp',
  'execa',
  'fastest-levenshtein',
  'get-east-asian-width',
  'gettext-parser',
  'github-slugger',
  'iconv-lite',
  'ignore',
  'mdast-util-from-markdown',
  'mdast-util-gfm',
  'mdast-util-mdx',
  'micromark-extension-gfm',
  'micromark-extension-mdxjs',
  'p-limit',
  'picomatch',
  'simple-git',
  'undici',
  'yaml',
  'zod',
]

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8')) as { dependencies: Record<string, string> }
const sources = readdirSync('src', { recursive: true, encoding: 'utf8' }).map((path) => path.replaceAll('\\', '/'))

const commands = sources
  .filter((path) => path.startsWith('commands/') && path.endsWith('.ts'))
  .map((path) => ({ in: `src/${path}`, out: path.replace(/\.ts$/, '') }))
const workers = sources
  .filter((path) => path.endsWith('.worker.ts'))
  .map((path) => ({ in: `src/${path}`, out: `workers/${basename(path, '.worker.ts')}` }))

rmSync('dist', { recursive: true, force: true })
rmSync('oclif.manifest.json', { force: true })

const { metafile } = await build({
  entryPoints: [
    { in: 'src/cli/main.ts', out: 'main' },
    { in: 'src/runtime/contracts/index.ts', out: 'index' },
    { in: 'src/plugins/formats/keyed/index.ts', out: 'keyed' },
    { in: 'testing/index.ts', out: 'testing' },
    ...commands,
    ...workers,
  ],
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 160,
  external: [...Object.keys(dependencies).filter((name) => !BUNDLED.includes(name)), 'typescript', 'ts-node', 'tsx'],
  // Bundled CommonJS libraries still require Node's own modules.
  banner: {
    js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
  },
  metafile: true,
})

const buildId = createHash('sha256')
for (const path of Object.keys(metafile.outputs).sort()) buildId.update(readFileSync(path))

writeFileSync('dist/build-id', buildId.digest('hex'))
writeFileSync('dist/THIRD-PARTY-LICENSES.txt', licenceNotices([...Object.keys(metafile.inputs), 'node_modules/preact']))
await Promise.all([
  build({
    entryPoints: ['src/web/index.html', 'src/web/icon.svg', 'src/web/app.tsx', 'src/web/app.css'],
    outdir: 'dist/web',
    loader: { '.html': 'copy', '.svg': 'copy' },
    bundle: true,
    minify: true,
    format: 'esm',
  }),
  execa('oclif', ['manifest'], { preferLocal: true }),
  execa('tsc', ['--project', 'tsconfig.types.json'], { preferLocal: true }),
])
