// Reads announced shutdowns from the makers' SDKs and from LiteLLM's list of models. Dates are `YYYY-MM-DD`.

export interface Shutdown {
  /** As `provider/name`. */
  model: string
  date: string
}

/** Providers that LiteLLM lists under another prefix. */
const LITELLM_PREFIXES: Record<string, string> = {
  openai: '',
  anthropic: '',
  google: 'gemini/',
  together: 'together_ai/',
}

export type LiteLlmModels = Record<string, { deprecation_date?: string } | undefined>

/** The SDK's comments have items such as `- "a", "b": Announced shutdown date: 2027-02-26.`, wrapped anywhere. */
export function openaiShutdowns(source: string): Shutdown[] {
  const unwrapped = source.replace(/\s*\n\s*\*\s*/g, ' ')
  const notices = unwrapped.matchAll(/((?:"[^" ]+",? ?)+): Announced shutdown date: ([\d-]{10})/g)

  return [...notices].flatMap(([, names = '', date = '']) =>
    (names.match(/[^", ]+/g) ?? []).map((name) => ({ model: `openai/${name}`, date })),
  )
}

/** The SDK has a table with rows such as `'a': 'January 5th, 2026'`. */
export function anthropicShutdowns(source: string): Shutdown[] {
  const rows = source.matchAll(/['"]([\w.-]+)['"]: ['"](\w+ \d+)\w*(, \d{4})['"]/g)

  return [...rows].map(([, name, day, year]) => ({
    model: `anthropic/${name}`,
    date: new Date(`${day}${year} UTC`).toISOString().slice(0, 10),
  }))
}

export function liteLlmEntry(models: LiteLlmModels, model: string): LiteLlmModels[string] {
  return models[model.replace(/^(\w+)\//, (prefix, provider: string) => LITELLM_PREFIXES[provider] ?? prefix)]
}
