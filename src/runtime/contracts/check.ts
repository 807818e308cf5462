export interface CheckInput {
  source: string
  translation: string
  sourceLocale: string
  locale: string
}

/** Says why a model's translation is not acceptable. The model is then asked again, with that reason. */
export type Check = (input: CheckInput) => string | undefined

export interface CheckEntry {
  name: string
  load(): Promise<Check>
}
