// Installs the peers, and converts the weights for them. What a folder has already is kept.
import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { execa } from 'execa'

export interface Peers {
  python: string
  /** In which Python finds the libraries of whisper.cpp. */
  env: Record<string, string>
  weights: string
}

export const CLI = ownFile('../../bin/run.js')

export function ownFile(name: string) {
  return fileURLToPath(new URL(name, import.meta.url))
}

async function once(marker: string, description: string, work: () => Promise<unknown>) {
  if (existsSync(marker)) return

  console.error(`${description}…`)
  await work()
  writeFileSync(marker, '')
}

/** Returns the model's folder. */
export async function pullModel(folder: string, model: string): Promise<string> {
  const { stdout } = await execa(process.execPath, [CLI, 'models', 'pull', model, '--json'], { cwd: folder })
  return JSON.parse(stdout).models[0].directory
}

export async function preparePeers(folder: string, checkpoint: string, size: string): Promise<Peers> {
  const python = join(folder, 'venv', 'bin', 'python')
  const weights = join(folder, size)

  await once(join(folder, 'peers.done'), 'Installing the peers and compiling whisper.cpp', async () => {
    await execa('python3', ['-m', 'venv', join(folder, 'venv')])
    await execa(python, ['-m', 'pip', 'install', '-r', ownFile('requirements.txt')])
  })
  await once(`${weights}.done`, 'Converting the weights', () =>
    execa(python, [ownFile('convert.py'), checkpoint, weights]),
  )

  const { stdout } = await execa(python, ['-c', 'import sysconfig; print(sysconfig.get_path("platlib"))'])
  return { python, env: { LD_LIBRARY_PATH: stdout }, weights }
}
