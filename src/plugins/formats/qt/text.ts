// The text of an element, as Qt's tools read and spell it.
import { XmlElement, XmlText } from '@rgrove/parse-xml'
import { elementsOf, escapeXml } from '../keyed/xml.js'

/** lupdate gives a number for control characters, and for spaces that could be taken for a plain one. */
const BY_NUMBER = /[^\t\n -\u{10ffff}]|[\u0085\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]/gu

/** Of several length variants, the first is the full text. */
export function readText(element: XmlElement | undefined): string {
  const [variant = element] = elementsOf(element, 'lengthvariant')
  let text = ''

  for (const child of variant?.children ?? []) {
    if (child instanceof XmlText) text += child.text
    else if (child instanceof XmlElement && child.name === 'byte')
      text += String.fromCharCode(Number(child.attributes.value?.replace(/^x/, '0x')))
  }
  return text
}

/** All but the first of each form's length variants. */
export function shorterVariantsIn(translation: XmlElement | undefined): string[] {
  return [translation, ...elementsOf(translation, 'numerusform')].flatMap((form) =>
    elementsOf(form, 'lengthvariant').slice(1).map(readText),
  )
}

export function spellText(text: string): string {
  return text
    .replace(/[&<>]/g, escapeXml)
    .replaceAll('"', '&quot;')
    .replaceAll("'", '&apos;')
    .replace(BY_NUMBER, (character) => {
      const code = character.charCodeAt(0).toString(16)
      return character < ' ' ? `<byte value="x${code}"/>` : `&#x${code};`
    })
}
