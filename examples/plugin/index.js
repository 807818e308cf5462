import { languageFiles } from './language-files.js'

/** @type {import('dragoman').Check} */
function noNewExclamation({ source, translation }) {
  return translation.includes('!') && !source.includes('!') ? 'do not add an exclamation mark' : undefined
}

/** @type {import('dragoman').PluginFactory} */
export default (dragoman) => ({
  formats: [{ name: 'lang', extensions: ['.lang'], load: async () => languageFiles(dragoman) }],
  checks: [{ name: 'no-new-exclamation', load: async () => noNewExclamation }],
})
