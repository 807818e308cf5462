import { DOUBT_REASONS } from '../../translator/checks/doubt.js'
import { MARKED } from '../locks/lockfile.js'

/** Why a unit can be flagged, as lockfiles spell it and as people are told. */
const REASONS = {
  'source-changed': "The source changed, so a person's translation was replaced.",
  'source-retouched': "The source's capitals or final punctuation changed. A person's translation was kept.",
  'both-changed': 'The source and its translation both changed. The translation was kept.',
  'source-newer': 'The source changed after this page was last committed, so the text may be outdated. It was kept.',
  'no-history': 'A shallow clone could not show whether the source has changed since this was translated. It was kept.',
  'left-beside': 'A paragraph that a person added near this one may belong to a text that has since changed or gone.',
  'copied-code': "This code was copied as it is, and holds words in the source's language.",
  'copied-import': "This import was copied as it is, and names the source's locale.",
  doubled: 'A person added a paragraph beside this one. If it says the same, keep only one of them.',
  misplaced: 'This was the translation of another text of the file. It was kept.',
  'note-changed': "The translator note changed. A person's translation was kept.",
  'recording-changed': 'The recording changed after a person had written or corrected its subtitles.',
  'forms-added': "A model filled in the plural forms that a person's translation lacked.",
  'other-source': 'The file says that this is the translation of another source text.',
  unapproved: 'A reviewer took the approval back.',
  [MARKED]: 'The file marks it for review.',
  ...DOUBT_REASONS,
}

export type Flag = keyof typeof REASONS

export function describeFlag(flag: string): string {
  return REASONS[flag as Flag] ?? flag
}

/** Gettext does not show a marked text, and after these a person's words are as right for their source as before. */
export function bearsMark(flag: string | undefined): boolean {
  return flag !== undefined && flag !== 'note-changed' && flag !== 'forms-added'
}
