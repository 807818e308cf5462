// Servers send what they like, so their JSON is read as `unknown`, a field at a time.

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

type Path = (string | number)[]

export function valueAt(value: unknown, ...path: Path): unknown {
  return path.reduce((parent, key) => (parent as Record<string, unknown> | null | undefined)?.[key], value)
}

export function textAt(value: unknown, ...path: Path): string | undefined {
  const found = valueAt(value, ...path)
  return typeof found === 'string' ? found : undefined
}

export function numberAt(value: unknown, ...path: Path): number | undefined {
  const found = valueAt(value, ...path)
  return typeof found === 'number' ? found : undefined
}

export function listAt(value: unknown, ...path: Path): unknown[] {
  const found = valueAt(value, ...path)
  return Array.isArray(found) ? found : []
}
