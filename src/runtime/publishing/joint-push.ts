// A distributed run has more parts than pushes. So each finished part leaves its files in the shared store, and once
// pushes are scarce, the part whose turn it is takes the others' files along. They then find nothing left to push.
import { waitFor } from '../core/wait.js'
import type { DistributedRun } from '../project/delivery/destination.js'
import type { BranchContext } from './branch-destination.js'
import { sharedPushesLeft } from './push-limit.js'
import type { Edits } from './repository.js'

/** A finished part's files. */
type Offer = { path: string; replaces?: string; file?: { mode: string; base64: string } }[]

/** With no more pushes than this left in the minute, a part waits for the others. */
const SCARCE = 3
const LONGEST_WAIT_MS = 15_000
const OFFER_LIFETIME_MS = 3_600_000
const POLL_MS = 250

export class JointPush {
  readonly #context: BranchContext
  readonly #run: DistributedRun

  constructor(context: BranchContext, run: DistributedRun) {
    this.#context = context
    this.#run = run
  }

  async offerOwnFiles(): Promise<void> {
    const { repository, publisher } = this.#context
    const changes = [...(await publisher.unpublished())]
    const contents = await repository.read(changes.flatMap(([, { after }]) => after?.id ?? []))

    const offer: Offer = changes.map(([path, { before, after }]) => ({
      path,
      replaces: before?.id,
      file: after && { mode: after.mode, base64: (contents.get(after.id) as Buffer).toString('base64') },
    }))
    await this.#run.stores.checkpoints.save([{ key: keyOf(this.#run.partId), text: JSON.stringify(offer) }])
  }

  withdrawOwnFiles(): Promise<void> {
    return this.#run.stores.checkpoints.delete([keyOf(this.#run.partId)])
  }

  /** Adds the other parts' files to this part's next push. One that would need a merge is left to its own part. */
  async takeOthersAlong(): Promise<void> {
    const { repository, publisher } = this.#context
    if (publisher.tree === publisher.foundation.tree || (await this.#pushesLeft()) > SCARCE) return

    const offers = await this.#awaitOffers()
    const present = await repository.list(publisher.tree)
    const edits: Edits = new Map()

    for (const offer of offers) {
      if (offer.some(({ path, replaces }) => edits.has(path) || present.get(path)?.id !== replaces)) continue

      for (const { path, file } of offer)
        edits.set(path, file && { mode: file.mode, bytes: Buffer.from(file.base64, 'base64') })
    }
    await publisher.edit(edits)
  }

  /** Waits until a push is allowed, and for a while until the other parts have finished. */
  #awaitOffers(): Promise<Offer[]> {
    const { clock, signal } = this.#context.workspace
    const { stores, partId, unfinishedParts } = this.#run
    const giveUpAt = clock.now() + LONGEST_WAIT_MS
    const texts = new Map<string, string>()

    const look = async (): Promise<Offer[] | undefined> => {
      const pushesLeft = await this.#pushesLeft()
      // A queued part may need the worker that this one occupies, so only the minute's last push waits for it.
      const awaited = (await unfinishedParts()).filter(({ status }) => status === 'running' || pushesLeft <= 1)
      const keys = awaited.flatMap(({ id }) => (id === partId ? [] : keyOf(id)))
      const unread = keys.filter((key) => !texts.has(key))
      for (const [key, text] of await stores.checkpoints.find(unread, OFFER_LIFETIME_MS)) texts.set(key, text)

      const offered = keys.flatMap((key) => texts.get(key) ?? [])
      const isWorthWaiting = offered.length < keys.length && clock.now() < giveUpAt
      if (isWorthWaiting || pushesLeft === 0) return undefined

      return offered.map((text) => JSON.parse(text) as Offer)
    }
    return waitFor(look, { clock, signal, pollMs: POLL_MS })
  }

  #pushesLeft(): Promise<number> {
    return sharedPushesLeft(this.#run.stores.leases, this.#run.id)
  }
}

function keyOf(partId: string): string {
  return `files of part ${partId}`
}
