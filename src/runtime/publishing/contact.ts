// Reaches a remote with git's own credentials, or else with its forge's token.
import type { Forge } from '../contracts/index.js'
import type { Git, GitOptions, GitResult } from './git.js'

/** Runs a git command, with the remote between its options and its subjects. */
export type Contact = (command: readonly string[], subjects: readonly string[]) => Promise<GitResult>

const SILENCE_MS = 120_000
const NOT_ALLOWED = /Authentication failed|could not read (Username|Password)|error: 40[13]|not found/i
const TOKEN_HELPER = `!f() { test "$1" != get || printf 'username=%s\\npassword=%s\\n' "$DRAGOMAN_GIT_USER" "$DRAGOMAN_GIT_TOKEN"; }; f`

/** `remote` is a remote's name, or `url` itself. Once the token has been needed, it is used from the start. */
export function contactFor(git: Git, remote: string, url: string, forge: Forge | undefined): Contact {
  let access: { url: string; options: GitOptions } = { url: remote, options: {} }
  const fallback = tokenAccess(url, forge?.gitCredentials)

  return async function contact(command, subjects) {
    const used = access
    const result = await git.attempt([...command, used.url, ...subjects], { ...used.options, silenceMs: SILENCE_MS })
    if (result.exitCode === 0 || !fallback || used === fallback || !NOT_ALLOWED.test(result.stderr)) return result

    access = fallback
    return contact(command, subjects)
  }
}

/** The token goes only to its forge, and by no way that shows in a command line or that another helper could store. */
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
      hidden: { DRAGOMAN_GIT_USER: credentials.username, DRAGOMAN_GIT_TOKEN: credentials.password },
    },
  }
}
