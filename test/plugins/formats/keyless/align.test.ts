import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { markdown } from '../../../../src/plugins/formats/markdown/format.js'
import { Document, translated } from './document.js'

const page = (...blocks: string[]) => `${blocks.join('\n\n')}\n`
const [A, B, C, D] = [
  'Boats leave at nine.',
  'Bring a rope and a lamp, since the quay is dark.',
  'Fees are due at noon.',
  'Dogs ride free.',
]
const [a, b, c, d] = [A, B, C, D].map((text) => text.toUpperCase()) as [string, string, string, string]
const NOTE = 'Uwaga tłumacza: ceny podano w złotych, a godziny według czasu lokalnego.'
const fourParagraphs = () => translated(markdown, page(A, B, C, D))

describe("a person's changes", () => {
  const changes = {
    edit: page(a, 'Weź linę.', c, d),
    'insertion at the top': page(NOTE, a, b, c, d),
    'insertion beside an edit': page(a, NOTE, 'Weź linę i lampę, bo na nabrzeżu jest ciemno.', c, d),
    split: page(a, 'BRING A ROPE AND A LAMP,', 'SINCE THE QUAY IS DARK.', c, d),
    deletion: page(a, c, d),
    markup: page(a, `> ${b}`, c, d),
    order: page(a, c, b, d),
  }

  describe.each([true, false])('with a run in between: %s', (runBetween) => {
    it.each(Object.entries(changes))('%s stays while the source gains and changes paragraphs', (_, target) => {
      const document = fourParagraphs()
      document.target = target
      if (runBetween) expect([document.run(), document.target]).toEqual([[], target])

      document.source = page('Welcome aboard.', A, B, C, 'Cats ride free.')
      expect(document.run()).toEqual(['Welcome aboard.', 'Cats ride free.'])
      expect(document.target).toBe(target.replace(a, `WELCOME ABOARD.\n\n${a}`).replace('DOGS', 'CATS'))
      expect(document.run()).toEqual([])
    })
  })

  it('replaces all pieces of a split paragraph when its source changes', () => {
    const document = fourParagraphs().edit('target', b, 'Weź linę oraz lampę.\n\nNa nabrzeżu jest ciemno.')
    document.run()
    document.edit('source', B, 'Bring nothing.').run()

    expect(document.target).toBe(page(a, 'BRING NOTHING.', c, d))
  })

  it('keeps a paragraph that changed in both files, and names a former unit for the review', () => {
    const document = fourParagraphs().edit('source', C, 'Fees are due at one.').edit('target', c, 'Płatne o pierwszej.')

    expect(document.read().units[2]).toMatchObject({
      translation: { forms: ['Płatne o pierwszej.'] },
      formerId: expect.any(String),
    })
    expect(document.run()).toEqual([])
  })

  it('adopts a paragraph that was added to both files', () => {
    const document = fourParagraphs()
      .edit('source', C, `${C}\n\nRun \`moor --now\`.`)
      .edit('target', c, `${c}\n\nUruchom \`moor --now\`.`)

    expect(document.run()).toEqual([])
  })

  it('adopts a long paragraph that was added to both files and shares no word, for review', () => {
    const document = fourParagraphs()
      .edit('source', C, `${C}\n\n${'The wind turns west in the evening. '.repeat(4).trim()}`)
      .edit('target', c, `${c}\n\n${'夕方には風が西向きに変わります。'.repeat(4)}`)

    expect(document.read().units[3]!.formerId).toBeDefined()
    expect(document.run()).toEqual([])
  })

  it('does not take a note for the translation of a new paragraph of its length', () => {
    const added = 'A new paragraph that says something else about the harbour and its boats.'
    const document = fourParagraphs().edit('source', A, `${added}\n\n${A}`).edit('target', a, `${NOTE}\n\n${a}`)

    expect(document.run()).toEqual([added])
  })

  it('translates an emptied page again', () => {
    const document = fourParagraphs()
    document.target = '\n'

    expect(document.run()).toHaveLength(4)
    expect(document.target).toBe(page(a, b, c, d))
  })
})

describe("the source's changes", () => {
  it("move a person's text and insertions along with their paragraph", () => {
    const document = fourParagraphs().edit('target', b, `Weź linę i lampę, bo na nabrzeżu jest ciemno.\n\n${NOTE}`)
    document.run()
    document.source = page(A, C, D, B)

    expect(document.run()).toEqual([])
    expect(document.target).toBe(page(a, c, d, 'Weź linę i lampę, bo na nabrzeżu jest ciemno.', NOTE))
  })

  it.each([
    ['a numbered item', '1. One\n2. Two\n', '1. Zero\n2. One\n3. Two\n', ['Zero']],
    ['paragraphs made a list', 'One\n\nTwo\n', '- One\n- Two\n', []],
    ['a list made paragraphs', '- One\n  more\n- Two\n', 'One\nmore\n\nTwo\n', []],
    ['a cell', '| A | B |\n|-|-|\n| One | Two |\n', '| A | B |\n|-|-|\n| One | Six |\n', ['Six']],
    ['a column', '| A | B |\n|-|-|\n| One | Two |\n', '| A | C | B |\n|-|-|-|\n| One | Six | Two |\n', ['C', 'Six']],
    ['a column less', '| A | C | B |\n|-|-|-|\n| One | Six | Two |\n', '| A | B |\n|-|-|\n| One | Two |\n', []],
    ['swapped cells', '| A | Yes |\n|-|-|\n| B | No |\n', '| A | No |\n|-|-|\n| B | Yes |\n', ['No', 'Yes']],
    ['a repeated text', 'One\n\nSame\n\nTwo\n\nSame\n', 'Same\n\nOne\n\nSame\n\nTwo\n\nSame\n', ['Same']],
    ['code', 'One\n\n```\n1\n```\n', 'One\n\n```\n2\n```\n', []],
  ])('reach the target: %s', (_, before, after, asked) => {
    const document = translated(markdown, before)
    document.source = after

    expect(document.run()).toEqual(asked)
    expect(document.target).toBe(after.toUpperCase())
  })

  it("put a new row in its table, and front matter before a person's note", () => {
    const document = translated(markdown, '| A |\n|-|\n| One |\n')
    document.target = `${NOTE}\n\n${document.target}\nDopisek.\n`
    document.run()
    document.source = '---\ntitle: Fees\n---\n\n| A |\n|-|\n| One |\n| Two |\n'
    document.run()

    expect(document.target).toBe(`---\ntitle: FEES\n---\n\n${NOTE}\n\n| A |\n|-|\n| ONE |\n| TWO |\n\nDopisek.\n`)
  })

  it('give the same page as a first translation, whatever they are', () => {
    const block = fc.oneof(
      fc.constantFrom(A, B, C, D, 'Yes', 'No', '---', '```\n1\n```', '> Quoted words', '## Fees {#1}'),
      fc
        .uniqueArray(fc.constantFrom('Oars', 'Rope', 'Yes', 'Lamp'), { minLength: 1 })
        .map((items) => items.map((item, at) => `${at + 1}. ${item}`).join('\n')),
    )
    const pages = fc.array(block, { minLength: 1, maxLength: 8 }).map((blocks) => page('Start', ...blocks))
    const words = (text = '') => text.split(/\n+/)

    fc.assert(
      fc.property(pages, fc.array(pages, { minLength: 1, maxLength: 3 }), (first, later) => {
        const document = translated(markdown, first)

        for (const source of later) {
          document.source = source
          document.run()
          expect(words(document.target)).toEqual(words(source.toUpperCase()))
          expect(document.read()).toMatchObject({ orphans: [], outdated: false })
        }
      }),
    )
  })
})

describe('a page with no lock', () => {
  const source = page('# Harbour', A, '```sh\nmoor\n```', B, '## Fees', C)

  it('is adopted by its structure, and only what it lacks is asked', () => {
    const target = page('# Port', 'Łodzie płyną o 9.', '```sh\nmoor\n```', '## Opłaty', 'Płatne w południe.')
    const document = new Document(markdown, source, { target })

    expect(document.run()).toEqual([B])
    expect(document.target).toBe(target.replace('## ', `${b}\n\n## `))
  })

  it('is in doubt where one paragraph could stand for either of two', () => {
    const document = new Document(markdown, page('# Harbour', A, C), { target: page('# Port', 'Płyniemy o ósmej.') })

    expect(document.read().doubt).toBe('Line 3 could be the translation of line 3 or 5 of the source.')
  })

  it('is in doubt where its structure is another', () => {
    expect(new Document(markdown, source, { target: '- Raz\n- Dwa\n' }).read().doubt).toMatch(/too different/)
  })
})
