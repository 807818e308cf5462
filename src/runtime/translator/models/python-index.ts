// Finds a wheel where pip would: on the page that the user's package index has for the package.
import { devNull, homedir } from 'node:os'
import { delimiter, join } from 'node:path'
import { parse } from 'ini'
import { DragomanError, type Environment, type PythonWheel } from '../../contracts/index.js'
import { readIfPresent } from '../../core/files/atomic.js'
import { addressOf, type Downloader } from './download.js'
import { baseUrl, basicAuthorization, type Source } from './sources.js'

const PYPI = 'https://pypi.org/simple'
const HINT = 'Check the connection and HTTPS_PROXY, or set PIP_INDEX_URL to an index that has this package.'
const LINK = /\bhref\s*=\s*["']?([^"'\s>]+)/gi

/** The sections of pip's settings that apply to a download, the strongest first. */
const SECTIONS = ['download', 'install', 'global']

export async function wheelSource(env: Environment, wheel: PythonWheel, downloader: Downloader): Promise<Source> {
  const index = baseUrl(indexUrl(env), "pip's index-url")
  const authorization = basicAuthorization(index)
  const listing = { url: new URL(`${wheel.name}/`, index), authorization, hint: HINT }
  const page = await downloader.page(listing)

  const url = [...page.html.matchAll(LINK)]
    .map(([, link = '']) => URL.parse(link.replaceAll('&amp;', '&'), page.url.href))
    .find((link) => link?.pathname.endsWith(`/${wheel.filename}`))
  if (!url) {
    throw new DragomanError('MODEL_DOWNLOAD_FAILED', `${addressOf(listing)} does not list ${wheel.filename}.`, {
      hint: HINT,
    })
  }

  // An index may keep its files on another host, which must not get its password.
  return { url, authorization: url.origin === index.origin ? authorization : undefined, hint: HINT }
}

function indexUrl(env: Environment): string {
  const files = settingsFiles(env).reverse().map(readSettings)
  const configured = SECTIONS.flatMap((section) =>
    files.map((file) => file[section]?.['index-url'] ?? file[section]?.index_url),
  )

  return env.PIP_INDEX_URL?.trim() || configured.find(Boolean) || PYPI
}

function readSettings(path: string): Record<string, Record<string, string> | undefined> {
  const text = new TextDecoder().decode(readIfPresent(path))

  // Python also takes a colon for the equals sign, and a value on the next line.
  return parse(text.replace(/^([ \t]*[\w-]+)[ \t]*[:=](?:[ \t]*\r?\n[ \t]+)?/gm, '$1='))
}

/** In the order in which pip reads them, so that a later one overrides an earlier one. */
function settingsFiles(env: Environment): string[] {
  const named = env.PIP_CONFIG_FILE
  if (named === devNull) return []

  const { name, system, user } = settingsFolders(env)
  const replacesUsers = named && readIfPresent(named)
  const folders = [...system, ...(replacesUsers ? [] : user), ...(env.VIRTUAL_ENV ? [env.VIRTUAL_ENV] : [])]

  return [...folders.map((folder) => join(folder, name)), ...(named ? [named] : [])]
}

function settingsFolders(env: Environment): { name: string; system: string[]; user: string[] } {
  const home = env.HOME ?? homedir()
  const pipIn = (...folders: (string | undefined)[]): string[] =>
    folders.flatMap((folder) => (folder ? join(folder, 'pip') : []))

  if (process.platform === 'win32') {
    return { name: 'pip.ini', system: pipIn(env.ProgramData), user: pipIn(home, env.APPDATA) }
  }

  const user = [join(home, '.pip'), ...pipIn(env.XDG_CONFIG_HOME || join(home, '.config'))]
  if (process.platform === 'darwin') {
    const support = '/Library/Application Support'
    return { name: 'pip.conf', system: pipIn(support), user: [...user, ...pipIn(join(home, support))] }
  }

  return { name: 'pip.conf', system: [...pipIn(...(env.XDG_CONFIG_DIRS || '/etc/xdg').split(delimiter)), '/etc'], user }
}
