import type { Site, SitePage } from '../../contracts/index.js'
import type { Target } from '../targets/target.js'
import { firstWith } from './ecosystem-finder.js'

/** For a target that is a page of a site. */
export function siteOf(target: Target, outputOf: SitePage['outputOf']): Site | undefined {
  const { source, output, locale, spelling, policy } = target
  const { ecosystem, manifest } = firstWith(target.ecosystems, 'siteOf') ?? {}
  const { sourceLocale } = policy.brief

  return ecosystem?.siteOf?.({ source, output, locale, spelling, sourceLocale, manifest, outputOf })
}

/** Changes whenever the site's answers may. */
export function siteIdentity({ ecosystems }: Target): string | undefined {
  const found = firstWith(ecosystems, 'siteOf')
  return found && `${found.name} ${found.manifest?.text}`
}
