import type { ForgeEntry } from '../../runtime/contracts/index.js'

export const forges: ForgeEntry[] = [
  {
    name: 'gitea',
    tokenVariables: ['GITEA_TOKEN', 'FORGEJO_TOKEN', 'GITHUB_TOKEN'],
    load: async () => (await import('./gitea.js')).gitea,
  },
  {
    name: 'github',
    tokenVariables: ['GITHUB_TOKEN', 'GH_TOKEN', 'GH_ENTERPRISE_TOKEN'],
    load: async () => (await import('./github.js')).github,
  },
  {
    name: 'gitlab',
    tokenVariables: ['GITLAB_TOKEN'],
    load: async () => (await import('./gitlab.js')).gitlab,
  },
]
