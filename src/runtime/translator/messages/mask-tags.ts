import type { Mask } from '../../contracts/index.js'

/** Gives the tags for a text's masks in turn, such as `<m1/>`, `<m2>` and `</m2>`. */
export function maskTags(prefix = 'm'): (mask: Pick<Mask, 'side'>) => string {
  const open: number[] = []
  let count = 0

  return ({ side }) => {
    const number = (side === 'close' ? open.pop() : undefined) ?? ++count
    if (side === 'open') open.push(number)

    return `<${side === 'close' ? '/' : ''}${prefix}${number}${side ? '' : '/'}>`
  }
}
