// Finds the files that would ask for the same text.
import { addTo } from '../../core/collections.js'

type TextsOf<File> = (file: File) => ReadonlySet<string>

/** Groups the files so that no text is in two groups. */
export function joinedByText<File>(files: readonly File[], textsOf: TextsOf<File>): File[][] {
  const holders = holdersOf(files, textsOf)
  const placed = new Set<File>()

  return files.flatMap((first) => {
    if (placed.has(first)) return []

    // A set's iterator also visits what is added meanwhile.
    const group = new Set([first])
    for (const file of group) {
      placed.add(file)
      for (const text of textsOf(file)) {
        for (const other of holders.get(text) ?? []) group.add(other)
        holders.delete(text)
      }
    }
    return [[...group]]
  })
}

/** A few of the files that, between them, hold every text that is in more than one. */
export function coverOfShared<File>(files: readonly File[], textsOf: TextsOf<File>): Set<File> {
  const holders = holdersOf(files, textsOf)
  const sharing = files.map((file) => ({
    file,
    texts: [...textsOf(file)].filter((text) => (holders.get(text)?.length ?? 0) > 1),
  }))
  const cover = new Set<File>()

  for (const { file, texts } of sharing.sort((a, b) => b.texts.length - a.texts.length)) {
    for (const text of texts) if (holders.delete(text)) cover.add(file)
  }
  return cover
}

function holdersOf<File>(files: readonly File[], textsOf: TextsOf<File>): Map<string, File[]> {
  const holders = new Map<string, File[]>()
  for (const file of files) for (const text of textsOf(file)) addTo(holders, text, file)
  return holders
}
