import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import type { ChatBody } from '../../test/support/simulator.js'
import type { Workload } from './workload.js'

export interface Setting {
  /** A fresh project, with the source catalogs in locale/en. */
  folder: string
  workload: Workload
  /** The simulator's base URL. */
  url: string
  /** The provider's limits, for tools that must be paced by hand. 0 is none. */
  rpm: number
  tpm: number
  /** Where a peer's package is installed. */
  installed: string
}

export interface Job {
  /** Arguments for Node, one list for each process. */
  processes: string[][]
  /** How many run at a time; all by default. */
  atOnce?: number
  /** Used instead when there is nothing left to do. */
  idleProcess?: string[]
  env?: Record<string, string>
  close?(): void
}

export interface Tool {
  name: string
  /** Peers have one: the version of the npm package of that name. */
  version?: string
  prepare(setting: Setting): Job | Promise<Job>
  /** The simulator's reply to this tool's kind of prompt. */
  respond?(body: ChatBody): string
  /** Where it writes a catalog, if not locale/<locale>/<catalog>. */
  outputPath?(locale: string, catalog: string): string
}

export function lastUserText({ messages }: ChatBody): string {
  return messages.findLast(({ role }) => role === 'user')!.content
}

export function packageFolder(peersFolder: string, { name, version }: Tool): string {
  return join(peersFolder, `${name}-${version}`, 'node_modules', name)
}

/** Installs a peer outside the project, once, without running its install scripts. */
export async function install(peersFolder: string, { name, version }: Tool): Promise<void> {
  const cwd = join(peersFolder, `${name}-${version}`)
  if (existsSync(join(cwd, 'package-lock.json'))) return

  console.error(`Installing ${name} ${version} in ${cwd}`)
  mkdirSync(cwd, { recursive: true })
  writeFileSync(join(cwd, 'package.json'), '{ "private": true }\n')
  await execa('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund', `${name}@${version}`], { cwd })
}
