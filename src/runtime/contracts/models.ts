export interface ModelFile {
  path: string
  bytes: number
  sha256: string
}

/** A native npm package that is too large to install for everyone. Its install scripts are never run. */
export interface RuntimePackage {
  name: string
  version: string
  /** As the registry gives it: `sha512-…`. */
  integrity: string
  /** The size of its tarball. */
  bytes: number
  /** Chooses the files to unpack, by their path in the package. The default is all of them. */
  wants?(path: string): boolean
}

/** A Python package that holds a model. Only data is taken from it, so it needs no Python. */
export interface PythonWheel {
  /** As the package index spells it: in lower case, with hyphens. */
  name: string
  /** Such as `name-1.0-py3-none-any.whl`. */
  filename: string
  bytes: number
  sha256: string
  /** The paths of the files to unpack. */
  members: readonly string[]
}

/** Work that turns the downloaded files into those that the engine loads. The store does it once. */
export interface ModelConversion {
  /** The subfolder of the model's directory that gets the result. A new name makes the store convert again. */
  folder: string
  run(modelDirectory: string, outputDirectory: string, signal: AbortSignal): Promise<void>
}

export interface ModelSpec {
  /** As users name it, such as `local` or `whisper/base`. */
  id: string
  description: string
  /** On Hugging Face. */
  repository: string
  revision: string
  files: readonly ModelFile[]
  /** Unpacked side by side in one `node_modules`, so they must include each other's dependencies. */
  packages: readonly RuntimePackage[]
  wheels?: readonly PythonWheel[]
  conversion?: ModelConversion
}

export interface InstalledModel {
  directory: string
  /** The identity of the verified contents. */
  fingerprint: string
  /** The folder of each of the spec's packages and wheels, by name. */
  packages: Readonly<Record<string, string>>
}

export interface ModelStore {
  /** Downloads what is missing, with progress. Where downloads are off, throws and names the `models pull` command. */
  ensure(model: ModelSpec, signal: AbortSignal): Promise<InstalledModel>
}
