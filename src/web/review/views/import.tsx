import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { ImportRefusal, ImportResult } from '../../../runtime/runs/exchange/operations.js'
import { ActionButton, count, Notice, Notices } from '../../parts/index.js'
import { ApiError, call } from '../../service/api.js'
import { useAction } from '../../service/live.js'

/** In base64, this is nearly the most that a request may hold. */
const LARGEST_FILE = 48_000_000

export function Import({ publish }: { publish: boolean }): VNode {
  const [imported, setImported] = useState<{ file: File; result: ImportResult }>()
  const { busy, problem, run } = useAction()

  async function send(file: File, overwrite: boolean): Promise<void> {
    if (file.size > LARGEST_FILE) {
      const hint = `Give its path to \`dragoman review import${publish ? ' --publish' : ''}\`.`
      throw new ApiError({ code: 'BODY_TOO_LARGE', message: `${file.name} is too large for the page.`, hint })
    }

    const result = await call('review/import', { name: file.name, base64: await base64Of(file), publish, overwrite })
    setImported({ file, result })
  }

  function onChosen(input: HTMLInputElement): void {
    const file = input.files?.[0]
    if (!file) return

    setImported(undefined)
    void run(() => send(file, false))
    // The same file can then be chosen again, once it is corrected.
    input.value = ''
  }

  return (
    <>
      <h3>Import</h3>
      <label class="upload">
        <span class="muted">The file that the translator sent back. Each row is checked before it is saved.</span>
        <input type="file" onChange={({ currentTarget }) => onChosen(currentTarget)} />
      </label>
      {busy && <Notice tone="busy" problem={{ message: 'Importing…' }} />}
      <Notice problem={problem} />
      {imported && <Imported result={imported.result} overwrite={() => send(imported.file, true)} />}
    </>
  )
}

function Imported({ result, overwrite }: { result: ImportResult; overwrite: () => Promise<void> }): VNode {
  const { edited, approved, unchanged, refused, outdated, problems } = result
  const amounts = { corrected: edited, approved, unchanged, refused: refused.length, outdated: outdated.length }
  const message = Object.entries(amounts)
    .filter(([name, amount]) => amount > 0 || name === 'corrected')
    .map(([name, amount]) => `${count(amount)} ${name}`)
    .join(', ')

  return (
    <>
      <Notice tone={refused.length + problems.length > 0 ? 'warn' : 'good'} problem={{ message }}>
        {refused.some(canOverwrite) && (
          <ActionButton label="Take the file's text where both have changed" work={overwrite} />
        )}
      </Notice>
      <Notices problems={[...problems, ...refused.map(withoutCommandHint)]} />
    </>
  )
}

function canOverwrite({ hint }: ImportRefusal): boolean {
  return hint?.includes('--overwrite') ?? false
}

/** The button above does what that hint says. */
function withoutCommandHint(refusal: ImportRefusal): ImportRefusal {
  return canOverwrite(refusal) ? { ...refusal, hint: undefined } : refusal
}

/** The bytes go as they are, since a spreadsheet may have saved them in any encoding. */
function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader()
    reader.onload = () => resolve(String(reader.result).replace(/^.*,/, ''))
    reader.onerror = () => reject(reader.error)
    reader.readAsDataURL(file)
  })
}
