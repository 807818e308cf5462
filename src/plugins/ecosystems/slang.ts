// slang, which generates Dart code from JSON or YAML files.
import type { Ecosystem } from '../../runtime/contracts/index.js'

export const slang: Ecosystem = { howToRegister: () => 'Run `dart run slang`.' }
