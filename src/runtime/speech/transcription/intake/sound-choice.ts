// Which track and channels of a file are transcribed. Each choice makes a recording of its own.
import { basename } from 'node:path'
import { UsageError } from '../../../contracts/index.js'
import type { Workspace } from '../../../core/workspace.js'
import type { ImportedSound, SoundChoice } from '../../audio/media-file.js'
import type { MediaInput } from './input.js'

/** The choice alone, out of a request that may hold more. */
export function checkedChoice(input: MediaInput, { track, channel, speakers }: SoundChoice): SoundChoice {
  const choice = { track, channel, speakers }

  if (channel !== undefined && speakers !== undefined) {
    throw new UsageError('USAGE', 'One channel cannot tell speakers apart.', {
      hint: 'Leave out --channel or --speakers.',
    })
  }
  if (input.stats.isDirectory() && choiceSuffix(choice) !== '') {
    throw new UsageError('USAGE', 'A folder of chunks has only one sound track and one channel.', {
      file: input.path,
      hint: 'Leave out --track, --channel and --speakers.',
    })
  }
  return choice
}

/** Added to what a file is recognised by. It is empty where nothing was chosen. */
export function choiceSuffix({ track, channel, speakers }: SoundChoice): string {
  return Object.entries({ track, channel, speakers })
    .map(([name, value]) => (value === undefined ? '' : ` ${name}=${value}`))
    .join('')
}

export function reportTrack(workspace: Workspace, path: string, sound: ImportedSound | null): void {
  if (!sound || sound.trackLanguages.length < 2) return

  const tracks = sound.trackLanguages.map((language, index) => `${index + 1}${language ? ` (${language})` : ''}`)
  const [taken] = tracks.splice(sound.track - 1, 1)
  const others = new Intl.ListFormat('en', { type: 'disjunction' }).format(tracks)

  workspace.reporter.info(`Taking sound track ${taken} of ${basename(path)}. --track chooses another: ${others}.`)
}
