import type { Format } from '../../../runtime/contracts/index.js'
import { blocksOf } from './blocks.js'
import { declaredCharset } from './header.js'
import { type Catalog, parseCatalog } from './parse.js'
import { readCatalog } from './read.js'
import { verifyChanges } from './verify.js'
import { writeCatalog } from './write.js'

export const gettext: Format<Catalog> = {
  encodingOf: declaredCharset,
  parse: parseCatalog,
  read: readCatalog,
  write: writeCatalog,
  blocks: blocksOf,

  // A compiled catalog ends a string at NUL, and splits a context off at EOT.
  checkTranslation: (text) =>
    text.includes('\0') || text.includes('\x04') ? 'a catalog cannot hold this control character' : undefined,

  async validate({ target }, changes) {
    if (target) await verifyChanges(target, changes)
  },
}
