import { type ConnectOptions, ProviderError } from '../../../runtime/contracts/index.js'

export type Fields = Record<string, unknown>

/** The user's extra request fields. `reserved` are those that decide what is asked and how the reply is read. */
export function requestOptions({ name, settings }: ConnectOptions, reserved: readonly string[]): Fields {
  const options = settings.options ?? {}
  const clash = reserved.find((field) => Object.hasOwn(options, field))
  if (clash === undefined) return options

  throw new ProviderError('PROVIDER_CONFIG', `\`providers.${name}.options\` cannot set \`${clash}\`.`, {
    file: 'L10N.md',
    hint: 'Remove it: Dragoman sets that field itself.',
  })
}

/** Lays the user's fields over ours. A null removes the field. */
export function withOptions(fields: Fields, options: Fields): Fields {
  return Object.fromEntries(Object.entries({ ...fields, ...options }).filter(([, value]) => value !== null))
}
