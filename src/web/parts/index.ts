// The small pieces that every screen uses.
export { ActionButton } from './action-button.js'
export { Badge } from './badge.js'
export { readDraft, readDrafts, useDraft, writeDraft } from './drafts.js'
export { Empty, Hint, Notice, Show } from './notice.js'
export { Countdown, count, When } from './numbers.js'
export { saveFile } from './save-file.js'
export { Table } from './table.js'
export { LocaleText, localeLabel, textAttributes } from './text.js'
