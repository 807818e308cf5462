// Reads the record that the first release stored. The limit that it had found is kept; its evidence is gathered anew.
import { type Guess, newGuess } from './guess.js'
import { type PacingRecord, type Rate, type Rates, VERSION } from './record.js'

const FIRST_RELEASE_VERSION = 6

interface ReleasedRate {
  kind: 'rate'
  of: Rate
  perMs: number
  burst: { accepted: Rates }
}

type ReleasedGuess = ReleasedRate | { kind: 'cap'; inFlight: number; former?: ReleasedRate }

export function upgraded(stored: PacingRecord | undefined): PacingRecord | undefined {
  if (stored?.version !== FIRST_RELEASE_VERSION) return stored

  const guess = stored.guess as ReleasedGuess | undefined
  const span = { ...stored.span, savedMs: 0, fromWave: false }
  return { ...stored, version: VERSION, relativeSize: 1, span, wave: undefined, guess: guess && guessFrom(guess) }
}

function guessFrom(released: ReleasedGuess): Guess {
  if (released.kind === 'rate') return newGuess(released.of, released.perMs, released.burst.accepted)

  const { inFlight, former } = released
  // Without a rate to go back to, each reply is taken to need a second.
  const rate = former
    ? guessFrom(former)
    : newGuess('requests', inFlight / 1000, { requests: inFlight, size: inFlight })
  return { ...rate, cap: { inFlight, found: Math.floor(inFlight) } }
}
