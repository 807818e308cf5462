/** Names a missed target on stderr, and makes the benchmark exit with 1 once it has printed all its figures. */
export function expectTarget(isMet: boolean, target: string): void {
  if (isMet) return

  console.error(`Missed: ${target}`)
  process.exitCode = 1
}
