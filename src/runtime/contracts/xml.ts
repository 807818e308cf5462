// XML as the formats and the files for translators read and write it. It is not in the index, since it loads a parser.
import { type ParserOptions, parseXml, XmlElement, XmlError, type XmlNode } from '@rgrove/parse-xml'
import { FormatError } from './errors.js'

const ENTITIES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  '\r': '&#13;',
  '\n': '&#10;',
  '\t': '&#9;',
}

/** Characters that XML cannot hold, even as references. */
export const NOT_XML = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u

/** The root element. Throws a `FormatError` for malformed XML, and a `RangeError` for nesting that fills the stack. */
export function parseXmlDocument(text: string, options?: ParserOptions): XmlElement | null {
  try {
    return parseXml(text, options).root
  } catch (error) {
    if (!(error instanceof XmlError)) throw error

    const [fault] = error.message.split(' (line ')
    throw new FormatError(`The file is not valid XML: ${fault}.`, { line: error.line })
  }
}

export function declaredEncoding(bytes: Buffer): string | undefined {
  const declared = /^<\?xml[^>]*\sencoding\s*=\s*["']([\w.-]+)/.exec(bytes.toString('latin1', 0, 200))?.[1]
  // Bytes that could be read this far are not UTF-16, whatever they say.
  return declared && /^utf-?16/i.test(declared) ? undefined : declared
}

export function elementsOf(parent: XmlElement | undefined, name?: string): XmlElement[] {
  const isWanted = (child: XmlNode): child is XmlElement =>
    child instanceof XmlElement && (!name || child.name === name)
  return parent?.children.filter(isWanted) ?? []
}

export function escapeXml(text: string): string {
  return text.replace(/[&<>\r]/g, (character) => ENTITIES[character] ?? character)
}

export function escapeAttribute(value: string): string {
  return value.replace(/[&<"\r\n\t]/g, (character) => ENTITIES[character] ?? character)
}
