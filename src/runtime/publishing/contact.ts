// Reaches a remote with git's own credentials, or else with its forge's token.
import debug from 'debug'
import type { SimpleGit } from 'simple-git'
import type { Forge } from '../contracts/index.js'
import { asGitFailure, type Git, type GitOptions } from './git.js'

/** Runs a task that is given the remote's name or address. */
export type Contact = <Result>(task: (git: SimpleGit, remote: string) => Promise<Result>) => Promise<Result>

const SILENCE_MS = 120_000
const NOT_ALLOWED = /Authentication failed|could not read (Username|Password)|error: 40[13]|not found/i
const TOKEN_HELPER = `!f() { test "$1" != get || printf 'username=%s\\npassword=%s\\n' "$DRAGOMAN_GIT_USER" "$DRAGOMAN_GIT_TOKEN"; }; f`

/** `remote` is a remote's name, or `url` itself. Once the token has been needed, it is used from the start. */
export function contactFor(git: Git, remote: string, url: string, forge: Forge | undefined): Contact {
  let access: { url: string; options: GitOptions } = { url: remote, options: {} }
  const fallback = tokenAccess(url, forge?.gitCredentials)

  return async function contact(task) {
    const used = access

    try {
      return await git.run((client) => task(client, used.url), { ...used.options, silenceMs: SILENCE_MS })
    } catch (error) {
      if (!fallback || used === fallback || !NOT_ALLOWED.test(asGitFailure(error).reason)) throw error

      // With DEBUG set, simple-git would log the environment that holds the token.
      debug.enable(`${debug.disable()},-simple-git*`)
      access = fallback
      return contact(task)
    }
  }
}

/** The token goes only to its forge. It is in no command line, and no other credential helper gets to store it. */
function tokenAccess(
  url: string,
  credentials: Forge['gitCredentials'],
): { url: string; options: GitOptions } | undefined {
  if (!credentials || !URL.canParse(url)) return undefined

  const { origin, pathname } = new URL(url)
  if (origin !== credentials.origin) return undefined

  return {
    // GitLab's runner has git rewrite the bare address to one with the job's token. A user name keeps it from matching.
    url: origin.replace('//', `//${encodeURIComponent(credentials.username)}@`) + pathname,
    options: {
      config: ['credential.helper=', `credential.${origin}.helper=${TOKEN_HELPER}`, `http.${origin}/.extraHeader=`],
      env: { DRAGOMAN_GIT_USER: credentials.username, DRAGOMAN_GIT_TOKEN: credentials.password },
    },
  }
}
