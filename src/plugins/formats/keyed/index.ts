// `dragoman/keyed`: what the built-in formats with keys are made of.

export { findLocaleLayouts } from '../../ecosystems/shared/layouts.js'
export { malformed } from '../lines.js'
export type { Edit } from '../splice.js'
export { attachComments, type Comment } from './comments.js'
export { type KeyedFormat, keyedFormat } from './format.js'
export { type Entry, flatOutline, type Outline, type PluralMark, type Role, replaceValue } from './outline.js'
export { markPluralForms } from './plurals.js'
export type { KeyedDialect, Rewrite, Sides, Sketch } from './syntax.js'
