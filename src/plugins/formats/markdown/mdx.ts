import { type Options, Parser } from 'acorn'
import jsx from 'acorn-jsx'
import { mdxFromMarkdown } from 'mdast-util-mdx'
import { mdxjs } from 'micromark-extension-mdxjs'
import { markdownFormat } from './format.js'
import type { Flavour } from './tree.js'

const JavaScript = Parser.extend(jsx())
const BASE_ALLOWANCE = 20_000_000
const LINE_COST = 100
const ALLOWANCE_PER_CHARACTER = 20

/** MDX finds the end of an expression by parsing it again at every brace. This one gives up before that gets slow. */
function boundedParser(length: number) {
  let allowance = BASE_ALLOWANCE + ALLOWANCE_PER_CHARACTER * length
  const spend = (code: string): string => {
    allowance -= code.length + LINE_COST * code.split('\n').length
    if (allowance < 0) throw new RangeError('The expression is too long, or is never closed')
    return code
  }

  return {
    parse: (code: string, options: Options) => JavaScript.parse(spend(code), options),
    parseExpressionAt: (code: string, at: number, options: Options) =>
      JavaScript.parseExpressionAt(spend(code), at, options),
  }
}

export const MDX: Flavour = {
  mdx: true,
  options: (length) => ({
    extensions: [mdxjs({ acorn: boundedParser(length) })],
    mdastExtensions: [mdxFromMarkdown()],
  }),
}

export const mdx = markdownFormat(MDX)
