// Which of a file's sound is transcribed. Most files need no choice, so this is folded away.
import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { ChosenSound } from './upload.js'

const CHANNEL_CHOICES: ({ label: string } & ChosenSound)[] = [
  { label: 'All together' },
  { label: 'Each is a speaker, as in a call', speakers: 'channels' },
  { label: 'Only the left', channel: 1 },
  { label: 'Only the right', channel: 2 },
]

export function SoundFields({ chosen, onChange }: { chosen: ChosenSound; onChange(chosen: ChosenSound): void }): VNode {
  // A choice that the service has refused must be in view when the form comes back.
  const [isOpenAtFirst] = useState(Object.values(chosen).some(Boolean))
  const selected = CHANNEL_CHOICES.findIndex(
    ({ channel, speakers }) => channel === chosen.channel && speakers === chosen.speakers,
  )

  function chooseChannels(index: number): void {
    const { channel, speakers } = CHANNEL_CHOICES[index] ?? {}
    onChange({ ...chosen, channel, speakers })
  }

  return (
    <details class="job-sound" open={isOpenAtFirst}>
      <summary class="muted">Channels and sound tracks</summary>
      <div class="job-form">
        <div class="job-fields">
          <label>
            <span class="muted">Channels</span>
            <select value={selected} onChange={({ currentTarget }) => chooseChannels(currentTarget.selectedIndex)}>
              {CHANNEL_CHOICES.map(({ label }, index) => (
                <option key={label} value={index}>
                  {label}
                </option>
              ))}
            </select>
          </label>
          <label>
            <span class="muted">Number of the sound track</span>
            <input
              type="number"
              min={1}
              placeholder="The file's default"
              value={chosen.track ?? ''}
              onInput={({ currentTarget }) => onChange({ ...chosen, track: currentTarget.valueAsNumber || undefined })}
            />
          </label>
        </div>
      </div>
    </details>
  )
}
