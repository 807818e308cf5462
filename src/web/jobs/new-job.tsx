// Starts a transcription from a file that is chosen, or dropped anywhere on the screen.
import type { VNode } from 'preact'
import { useEffect, useRef, useState } from 'preact/hooks'
import { ActionButton, fileSize, Notice, Show, useDraft } from '../parts/index.js'
import type { RouteResult } from '../service/api.js'
import { useQuery } from '../service/live.js'
import { useSignal } from '../service/signal.js'
import { type ChosenEngine, EngineFields } from './engine-fields.js'
import { SoundFields } from './sound-fields.js'
import { type ChosenSound, sendFile, type UploadState, upload } from './upload.js'

type Choices = RouteResult<'jobs/choices'>

export function NewJob(): VNode {
  const { file, sending } = useSignal(upload)
  const hasLoaded = useRef(false)
  // The choices matter while a file awaits its start. Otherwise each chunk of a running job would have them read again.
  const isWanted = !hasLoaded.current || (file && !sending)
  const loaded = useQuery('jobs/choices', isWanted ? {} : undefined, { isCostly: true })
  hasLoaded.current = loaded.value !== undefined && !loaded.problem

  return <Show loaded={loaded}>{(choices) => <Form choices={choices} />}</Show>
}

function Form({ choices }: { choices: Choices }): VNode {
  const { file, sound, problem, sending } = useSignal(upload)
  const choose = (files: readonly File[]): void => chooseFile(files, choices.largestUpload)
  const isDraggedOver = useDroppedFiles(choose)

  function onChosen(input: HTMLInputElement): void {
    choose(Array.from(input.files ?? []))
    // The same file can then be chosen again.
    input.value = ''
  }

  return (
    <section class={`card panel new-job ${isDraggedOver ? 'dragged-over' : ''}`} aria-label="Transcribe a file">
      <div class="heading">
        <div class="spacer">
          <h2 dir="auto">{file?.name ?? 'Transcribe a file'}</h2>
          <p class="muted">
            {file ? fileSize(file.size) : `Drop audio or video here, of up to ${fileSize(choices.largestUpload)}.`}
          </p>
        </div>
        {!sending && (
          <label class={`file-button ${file ? '' : 'primary'}`}>
            {file ? 'Choose another file' : 'Choose a file'}
            <input type="file" class="visually-hidden" onChange={({ currentTarget }) => onChosen(currentTarget)} />
          </label>
        )}
        {file && sending && sending.sentBytes < file.size && (
          <ActionButton label="Stop sending" work={async () => sending.stop()} />
        )}
      </div>
      <Notice problem={problem} />
      {file &&
        (sending ? <Sending file={file} sending={sending} /> : <Options file={file} sound={sound} choices={choices} />)}
    </section>
  )
}

/** The language and the model are remembered for the next file. The choice of sound is for this one only. */
function Options({ file, sound = {}, choices }: { file: File; sound?: ChosenSound; choices: Choices }): VNode {
  const [draft, setDraft] = useDraft<ChosenEngine>('new job')
  const chosen = draft ?? { model: choices.model, language: choices.language ?? 'auto' }

  function chooseSound(changed: ChosenSound): void {
    upload.value = { file, sound: changed }
  }

  return (
    <div class="job-form">
      <EngineFields models={choices.models} chosen={chosen} onChange={setDraft} />
      <SoundFields chosen={sound} onChange={chooseSound} />
      <div class="toolbar">
        <ActionButton
          primary
          label="Transcribe"
          work={async () => sendFile(file, { ...chosen, ...sound, download: true })}
        />
      </div>
    </div>
  )
}

function Sending({ file, sending }: Required<Pick<UploadState, 'file' | 'sending'>>): VNode {
  const hasArrived = sending.sentBytes >= file.size

  return (
    <div>
      <progress value={sending.sentBytes} max={file.size} aria-label="Part of the file sent" />
      <p class="toolbar">
        <span role="status">{hasArrived ? 'Reading its sound…' : 'Sending…'}</span>
        {!hasArrived && <span class="muted">{Math.floor((100 * sending.sentBytes) / file.size)}%</span>}
      </p>
    </div>
  )
}

function chooseFile([file, ...others]: readonly File[], largest: number): void {
  if (!file || upload.value.sending) return

  if (others.length > 0) {
    const hint = '`dragoman transcribe` takes several files, or a folder of them.'
    upload.value = { problem: { message: 'Drop one file at a time.', hint } }
  } else if (file.size > largest) {
    const message = `It is larger than the ${fileSize(largest)} that the page can send.`
    upload.value = { problem: { file: file.name, message, hint: 'Give its path to `dragoman transcribe`.' } }
  } else {
    upload.value = { file }
  }
}

/** The whole window takes them: a browser would otherwise leave the page for a file that is dropped beside the card. */
function useDroppedFiles(onDropped: (files: File[]) => void): boolean {
  const [isDraggedOver, setDraggedOver] = useState(false)

  useEffect(() => {
    const listening = new AbortController()

    function onDrag(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes('Files')) return

      event.preventDefault()
      setDraggedOver(event.type === 'dragover')
      if (event.type === 'drop') onDropped(Array.from(event.dataTransfer.files))
    }

    for (const type of ['dragover', 'dragleave', 'drop'] as const)
      addEventListener(type, onDrag, { signal: listening.signal })
    return () => listening.abort()
  }, [])

  return isDraggedOver
}
