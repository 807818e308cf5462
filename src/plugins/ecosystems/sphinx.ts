import type { Ecosystem } from '../../runtime/contracts/index.js'

export const sphinx: Ecosystem = {
  syntaxes: (conf) => (/myst[_-](parser|nb)/.test(conf?.text ?? '') ? ['markdown', 'rst'] : ['rst']),
}
