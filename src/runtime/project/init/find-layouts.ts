import type { Layout, ProjectFiles } from '../../contracts/index.js'
import type { Registry } from '../../core/registry.js'

const NOT_THE_PROJECTS = /(^|\/)(\.|vendor\/)/
/** A tool's own hidden folder says where the project keeps its pages. */
const TOOL_CONFIG = /\.\w+\/config(\/index)?\.[cm]?[jt]s$/

/** Neither hidden files nor those of dependencies. */
export function visibleFiles(paths: readonly string[]): string[] {
  return paths.filter((path) => !NOT_THE_PROJECTS.test(path.replace(TOOL_CONFIG, '')))
}

/** Every rule that an ecosystem or a format would propose. An ecosystem knows more, so its rules come first. */
export async function findLayouts({ ecosystems, formats }: Registry, project: ProjectFiles): Promise<Layout[]> {
  const { paths, sourceLocale, textOf } = project
  const loadedEcosystems = await Promise.all(ecosystems.map((entry) => entry.load()))
  const loadedFormats = await Promise.all(formats.map((entry) => entry.load()))

  return [
    ...loadedEcosystems.flatMap((ecosystem) => ecosystem.findLayouts?.(project) ?? []),
    ...[...new Set(loadedFormats)].flatMap((format) => format.findLayouts?.(paths, sourceLocale, textOf) ?? []),
  ]
}
