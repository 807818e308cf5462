// A bare remote with a project on it, and clones of that.
import { chmodSync } from 'node:fs'
import { onTestFinished } from 'vitest'
import { l10n, Project } from '../../support/project.js'
import { type SimulatorOptions, startSimulator } from '../../support/simulator.js'

export const BRANCH = 'l10n/translations'
export const SOURCE = 'po/app.pot'
export const GERMAN = 'po/de/app.po'
export const GERMAN_LOCK = '.dragoman/locks/po/app.pot/de.lock'
export const MESSAGES = ['Open the door', 'Close the window', 'Feed the cat']

export function pot(...messages: string[]) {
  const entries = messages.map((message) => `\nmsgid ${JSON.stringify(message)}\nmsgstr ""\n`)
  return `msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n${entries.join('')}`
}

export function config(settings: object = {}) {
  const sources = { 'po/*.pot': 'po/{locale}/{relpath}' }
  return l10n({ source_language: 'en', model: 'openai/sim', targets: ['de'], sources, ...settings })
}

export function script(project: Project, path: string, body: string) {
  project.write(path, `#!/bin/sh\n${body}\n`)
  chmodSync(project.path(path), 0o755)
}

/** Everything of the user's that publishing must leave alone. */
export function stateOf(project: Project) {
  return {
    head: project.git('rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD'),
    index: project.git('ls-files', '--stage'),
    files: project.snapshot(),
  }
}

export async function hosted(files: Record<string, string | Buffer> = {}, options: Partial<SimulatorOptions> = {}) {
  const sim = await startSimulator(options)
  onTestFinished(async () => void (await sim.close()))

  const remote = new Project()
  remote.git('init', '-q', '--bare', '-b', 'main')

  const user = new Project({ 'L10N.md': config(), [SOURCE]: pot(...MESSAGES), ...files }, sim.env)
  user.git('init', '-q', '-b', 'main')
  user.git('remote', 'add', 'origin', remote.root)
  push(user)

  /** A fresh clone, with no database. */
  function clone(...flags: string[]) {
    const project = new Project({}, sim.env)
    project.git('clone', '-q', ...flags, `file://${remote.root}`, '.')
    return project
  }

  return {
    sim,
    remote,
    user,
    clone,
    onBranch: (path: string) => remote.git('show', `${BRANCH}:${path}`),
    tip: (branch = BRANCH) => remote.git('for-each-ref', '--format=%(objectname)', `refs/heads/${branch}`),
    /** The paths that a pull request from the branch would show. */
    proposed: (base = 'main') => remote.git('diff', '--name-only', `${base}...${BRANCH}`).split('\n').filter(Boolean),

    /** Commits an edit on a branch of the remote, as a person would, and returns the commit. */
    editOn(branch: string, path: string, from: string, to: string) {
      const person = clone('-b', branch)
      person.edit(path, from, to)
      return push(person)
    },

    /** Takes the translation branch into a base. */
    mergeInto(base: string, how: '--no-ff' | '--squash') {
      const person = clone('-b', base)
      person.git('merge', '-q', '--no-commit', how, `origin/${BRANCH}`)
      return push(person)
    },
  }
}

export function push(project: Project) {
  project.commit()
  project.git('push', '-q', '-u', 'origin', 'HEAD')
  return project.git('rev-parse', 'HEAD')
}

export function publish(project: Project, ...args: string[]) {
  return project.json('translate', '--publish', ...args)
}
