import { it } from 'node:test'
import { formatContractTests } from 'dragoman/testing'
import { languageFiles } from './language-files.js'

const tests = formatContractTests({
  format: languageFiles,
  path: 'en.lang',
  build: (messages) => messages.map(({ key, text }) => `${key}=${text}\n`).join(''),
  samples: { 'with comments': { source: '# Menu\nopen=Open\nsum=a=b\n', target: '# Menü\n\nsum=A=B\n' } },
  malformed: { 'no equals sign': { text: 'a=b\nc\n', line: 2 } },
  sampling: { seed: 1 },
})

for (const [name, test] of Object.entries(tests)) it(name, test)
