import type { Plugin } from '../runtime/contracts/index.js'
import { ecosystems } from './ecosystems/index.js'
import { forges } from './forges/index.js'
import { formats } from './formats/index.js'
import { pacing } from './pacing/index.js'
import { providers } from './providers/index.js'
import { syntaxes } from './syntaxes/index.js'
import { transcription } from './transcription/index.js'

export const builtin: Plugin = { formats, syntaxes, ecosystems, providers, transcription, pacing, forges }
