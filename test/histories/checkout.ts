import { mkdirSync } from 'node:fs'
import { stringify } from 'yaml'
import type { Driver, DriverFactory } from './drivers.js'
import type { TeamFormat } from './formats.js'
import { type Files, readFolder, type Tree, writeFolder } from './tree.js'

/** Where Dragoman is shown a tree. */
export type Checkout = Pick<DiskCheckout, keyof DiskCheckout>

/** A folder that one history after another plays in, and the Dragoman that works there. */
export class DiskCheckout {
  readonly driver: Driver
  #present: Files = new Map()

  constructor(
    readonly root: string,
    driverFor: DriverFactory,
  ) {
    mkdirSync(root, { recursive: true })
    this.driver = driverFor(root)
  }

  configFor({ sourceExtension, outputExtension }: TeamFormat) {
    const sources = { [`en/*.${sourceExtension}`]: `{locale}/{basename}.${outputExtension}` }
    const settings = { source_language: 'en', targets: ['de'], model: 'tokens', sources, ...this.driver.settings }

    return `---\n${stringify(settings)}---\n`
  }

  /** Calls Dragoman, for something that changes no file. */
  ask<Answer>(tree: Tree, question: (driver: Driver) => Promise<Answer>) {
    writeFolder(this.root, tree.files, this.#present)
    this.#present = new Map(tree.files)

    return question(this.driver)
  }

  /** Calls Dragoman, and returns the tree that it leaves. */
  async apply<Result>(tree: Tree, action: (driver: Driver) => Promise<Result>): Promise<[Tree, Result]> {
    const result = await this.ask(tree, action).finally(() => {
      this.#present = readFolder(this.root)
    })
    return [tree.with(this.#present), result]
  }
}
