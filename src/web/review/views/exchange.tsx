// Hands strings to an outside translator, and takes them back.
import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Problem } from '../../../runtime/contracts/index.js'
import { ActionButton, count, Dialog, Notice, Notices, saveFile, showDialog } from '../../parts/index.js'
import { call } from '../../service/api.js'
import type { ReviewFilter } from '../filter.js'
import { Import } from './import.js'

const DIALOG = 'review-exchange'

export function Exchange({ filter }: { filter: ReviewFilter }): VNode {
  return (
    <>
      <button type="button" onClick={() => showDialog(DIALOG)}>
        Export or import
      </button>
      <Dialog id={DIALOG} title="Export or import">
        <Export key={JSON.stringify(filter)} filter={filter} />
        <Import publish={filter.publish} />
      </Dialog>
    </>
  )
}

function Export({ filter }: { filter: ReviewFilter }): VNode {
  const [saved, setSaved] = useState<{ message: string; problems: Problem[] }>()

  async function save(format: 'xliff' | 'csv'): Promise<void> {
    const { name, content, units, problems } = await call('review/export', { ...filter, format })
    saveFile(name, content)
    setSaved({ message: `Saved ${name}, with ${count(units)} ${units === 1 ? 'string' : 'strings'}.`, problems })
  }

  return (
    <>
      <h3>Export</h3>
      <p class="muted">
        The strings that the filters match, as XLIFF for a translation tool or as CSV for a spreadsheet.
      </p>
      <div class="toolbar">
        <ActionButton label="Save XLIFF" work={() => save('xliff')} />
        <ActionButton label="Save CSV" work={() => save('csv')} />
      </div>
      <Notice tone="good" problem={saved} />
      <Notices problems={saved?.problems} />
    </>
  )
}
