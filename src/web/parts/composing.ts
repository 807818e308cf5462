/** Whether the key belongs to an input method, as the Enter that confirms a Japanese word does. */
export function isComposing(event: KeyboardEvent): boolean {
  // Safari ends the composition before it reports that Enter, and only this code tells.
  return event.isComposing || event.keyCode === 229
}
