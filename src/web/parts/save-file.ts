/** Hands text to the browser as a download. */
export function saveFile(name: string, content: string): void {
  const link = Object.assign(document.createElement('a'), {
    href: URL.createObjectURL(new Blob([content])),
    download: name,
  })

  link.click()
  URL.revokeObjectURL(link.href)
}
