/** @type {import('dragoman').Check} */
function noNewExclamation({ source, translation }) {
  return translation.includes('!') && !source.includes('!') ? 'do not add an exclamation mark' : undefined
}

/** @type {import('dragoman').PluginFactory} */
export default () => ({
  formats: [
    { name: 'lang', extensions: ['.lang'], load: async () => (await import('./language-files.js')).languageFiles },
  ],
  checks: [{ name: 'no-new-exclamation', load: async () => noNewExclamation }],
})
