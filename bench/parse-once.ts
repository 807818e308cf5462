// Parses each file once with its format's usual library, and prints the wall and processor seconds that this took.
// Usage: npx tsx bench/parse-once.ts FORMAT FILE...
import { readFileSync } from 'node:fs'
import type { FormatName } from '../test/support/catalog-shapes.js'

type Parse = (text: string) => unknown

const json = async (): Promise<Parse> => JSON.parse
const xml = async (): Promise<Parse> => (await import('@rgrove/parse-xml')).parseXml
const properties = async (): Promise<Parse> => (await import('dot-properties')).parse

const LIBRARIES: Record<FormatName, () => Promise<Parse>> = {
  json,
  arb: json,
  xcstrings: json,
  android: xml,
  xliff: xml,
  qt: xml,
  resx: xml,
  properties,
  // Node has no usual library for these, and their lines are much like those of a properties file.
  strings: properties,
  gettext: async () => (await import('gettext-parser')).po.parse,

  async yaml() {
    const { parse } = await import('yaml')
    // Looking for repeated keys takes quadratic time, which would flatter the command.
    return (text) => parse(text, { uniqueKeys: false })
  },
  async fluent() {
    const { parse } = await import('@fluent/syntax')
    return (text) => parse(text, {})
  },
  toml: async () => (await import('toml-eslint-parser')).parseTOML,
  async php() {
    const { Engine } = (await import('php-parser')).default
    return (text) => new Engine({}).parseCode(text, 'app.php')
  },
  async javascript() {
    const { parse } = await import('@babel/parser')
    return (text) => parse(text, { sourceType: 'module' })
  },
}

const [format, ...files] = process.argv.slice(2)
const parse = await LIBRARIES[format as FormatName]()
const start = { wall: performance.now(), cpu: process.cpuUsage() }

for (const file of files) parse(readFileSync(file, 'utf8'))

const { user, system } = process.cpuUsage(start.cpu)
console.log(JSON.stringify({ wall: (performance.now() - start.wall) / 1000, cpu: (user + system) / 1e6 }))
