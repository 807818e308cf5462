export interface ModelFile {
  path: string
  bytes: number
  sha256: string
}

/** A native npm package that is too large to install for everyone. */
export interface RuntimePackage {
  name: string
  version: string
  integrity: string
}

export interface ModelSpec {
  /** As users name it, such as `local` or `whisper/base`. */
  id: string
  description: string
  /** On Hugging Face. */
  repository: string
  revision: string
  files: readonly ModelFile[]
  packages: readonly RuntimePackage[]
}

export interface InstalledModel {
  directory: string
  /** The identity of the verified contents. */
  fingerprint: string
  /** The folder of each of the spec's packages, by name. */
  packages: Readonly<Record<string, string>>
}

export interface ModelStore {
  /** Downloads what is missing, with progress. Where downloads are off, throws and names the `models pull` command. */
  ensure(model: ModelSpec, signal: AbortSignal): Promise<InstalledModel>
}
