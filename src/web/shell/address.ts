// The address holds the screen, its filters and the position, as in `#/review?locale=de&state=flagged`.
import { isSignInLink, signIn } from '../service/sign-in.js'
import { Signal, useSignal } from '../service/signal.js'

export type AddressParameters = Record<string, string | undefined>

export interface PageAddress {
  screen: string
  /** Of one run or session. */
  id?: string
  parameters: AddressParameters
}

/** Browsers refuse a page that rewrites its address more often, as a held key would. */
const REWRITE_MS = 150

export const address = new Signal(parse(''))
const lastParameters = new Map<string, AddressParameters>()
address.subscribe(() => {
  const { screen, id, parameters } = address.value
  if (id === undefined) lastParameters.set(screen, parameters)
})

let rewriting: ReturnType<typeof setTimeout> | undefined

export const useAddress = (): PageAddress => useSignal(address)

/** A parameter's whole number. Anyone can type anything into an address. */
export function countIn(parameter: string | undefined): number | undefined {
  return /^\d{1,9}$/.test(parameter ?? '') ? Number(parameter) : undefined
}

/** Empty parameters are left out. */
export function linkTo(path: string, parameters: AddressParameters = {}): string {
  const given = Object.entries(parameters).filter((entry): entry is [string, string] => Boolean(entry[1]))
  return given.length > 0 ? `#/${path}?${new URLSearchParams(given)}` : `#/${path}`
}

export interface UnitsLink {
  /** Sources, outputs or folders. */
  file?: string | string[]
  locale?: string
  /** Several are parted by commas. */
  state?: string
  search?: string
  /** The units as they are on the translation branch. */
  branch?: boolean
  /** The unit at which the list opens. Its file is the output. */
  at?: { file: string; locale: string; key: string }
}

export function linkToUnits({ file = [], branch, at, ...filter }: UnitsLink): string {
  return linkTo('review', {
    file: [file].flat().join('\n'),
    ...filter,
    branch: branch ? '1' : undefined,
    ...positionParameters(at),
  })
}

export function positionParameters(at: UnitsLink['at']): AddressParameters {
  return { atFile: at?.file, atLocale: at?.locale, atKey: at?.key }
}

/** Changes the current address, and adds no step to the browser's history. */
export function setParameters(changed: AddressParameters): void {
  address.value = { ...address.value, parameters: { ...address.value.parameters, ...changed } }
  if (rewriting === undefined) rewriteAddress()
}

/** Like following a link, except that the next key already finds the new address. */
export function goTo(link: string): void {
  // Back must find the address as it was left.
  clearTimeout(rewriting)
  rewriteAddress()

  history.pushState(null, '', link)
  void readAddress()
}

/** The link to a screen as it was left, with its filters and position. */
export function linkBackTo(screen: string): string {
  return linkTo(screen, lastParameters.get(screen))
}

export async function followAddress(): Promise<void> {
  addEventListener('hashchange', readAddress)
  await readAddress()
}

async function readAddress(): Promise<void> {
  const { hash } = location
  clearTimeout(rewriting)
  rewriting = undefined

  if (isSignInLink(hash)) {
    // The token leaves the address, so that it is in no bookmark or screenshot.
    rewriteAddress()
    await signIn(hash)
  } else {
    address.value = parse(hash)
  }
}

function rewriteAddress(): void {
  const written = address.value
  const { screen, id, parameters } = written

  history.replaceState(null, '', linkTo(id ? `${screen}/${id}` : screen, parameters))
  rewriting = setTimeout(() => {
    rewriting = undefined
    if (address.value !== written) rewriteAddress()
  }, REWRITE_MS)
}

function parse(hash: string): PageAddress {
  const [path = '', ...query] = hash.split('?')
  const [, screen = '', id] = path.split('/')

  return { screen, id, parameters: Object.fromEntries(new URLSearchParams(query.join('?'))) }
}
