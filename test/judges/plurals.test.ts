// Libraries have plural rules of their own, which need not be CLDR's. The model must be told the numbers that they use.
import { describe, expect, it } from 'vitest'
import { lookupOf, translateWith } from './app.js'
import { LIBRARIES, write } from './libraries.js'
import { plainSentence } from './sentences.js'

const LOCALES =
  'ar be bg bs ca cs cy da de el es fa fi fr ga he hi hr hu hy id is it ja ko lt lv mk mt nb pl pt pt-BR ro ru sk sl sr th tr uk vi zh-CN'.split(
    ' ',
  )
const NUMBERS = [...Array(26).keys(), 100, 101, 102, 103, 111]

const PLURAL = { ...plainSentence(1), isPlural: true }
const withPlurals = Object.entries(LIBRARIES).filter(
  ([, library]) => !library.knowsOnlyOne && write(library, PLURAL, 0).one,
)

describe.each(withPlurals)('%s', (_, library) => {
  it('shows each form for the numbers that it was asked for, in every locale', async () => {
    const message = write(library, PLURAL, 0)
    const locales = LOCALES.map((locale) => locale.replace('-', library.regionSeparator ?? '-'))
    const asked = new Map(locales.map((locale) => [locale, [] as string[]]))

    const { project, run } = await translateWith(library, [message], locales, ({ text, count }, locale) => {
      if (count !== undefined) asked.get(locale)!.push(count)
      return text.replace('today', `for «${count}»`)
    })
    expect(run).toMatchObject({ exitCode: 0 })

    const files: { output: string; locale: string }[] = run.files
    const lookups = files.flatMap(({ output, locale }) =>
      NUMBERS.map((count) => ({ file: project.path(output), locale, ...lookupOf(library, message, count) })),
    )
    const shown = await library.consumer(lookups)

    const faults = lookups.flatMap(({ locale, count }, index) => {
      const { text = '', error } = shown[index]!
      const samples = asked.get(locale)!.find((own) => own.split(',').includes(String(count)))
      return text.includes(samples ? `«${samples}»` : '«') ? [] : [`${locale} at ${count}: ${error ?? text}`]
    })
    expect(files).toHaveLength(LOCALES.length)
    expect(faults).toEqual([])
  })
})
