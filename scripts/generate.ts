// Rewrites the files that are made from the code. Build first.
import { writeFileSync } from 'node:fs'
import { generatedFiles } from './generated-files.js'

for (const [path, text] of Object.entries(generatedFiles())) writeFileSync(path, text)
