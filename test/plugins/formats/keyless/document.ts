import type { Format, Unit } from '../../../../src/runtime/contracts/index.js'
import { Host, shout } from '../host.js'

/** A source and its translation over several runs, with the rules that the runtime applies to edited units. */
export class Document {
  source: string
  target: string | undefined
  private readonly host: Host
  private readonly inputs = new Map<string, string>()

  constructor(format: Format, source: string, options: { path?: string; targetPath?: string; target?: string } = {}) {
    const { path = 'docs/page.md', targetPath = path.replace('docs/', 'docs/pl/'), target } = options

    this.host = new Host({ format, path, targetPath })
    this.source = source
    this.target = target
  }

  read() {
    return this.host.read(this.source, this.target)
  }

  /** Brings the target up to date, and returns the texts that a model would have been asked for. */
  run(translate = (unit: Unit) => shout(unit)[0]!) {
    const { doubt, units } = this.read()
    if (doubt) throw new Error(doubt)

    const asked: string[] = []
    this.target = this.host.write(this.source, this.target, (unit) => {
      if (!this.isPending(unit)) return undefined
      if (unit.verbatim) return shout(unit)

      asked.push(unit.forms[0]!.text)
      return [translate(unit)]
    })

    for (const { key, forms } of units) this.inputs.set(`id of ${key}`, forms[0]!.text)
    return asked
  }

  edit(file: 'source' | 'target', from: string, to: string) {
    const text = this[file] ?? ''
    if (!text.includes(from)) throw new Error(`The ${file} does not hold ${JSON.stringify(from)}: ${text}`)

    this[file] = text.replace(from, () => to)
    return this
  }

  private isPending({ translation, formerId, forms }: Unit) {
    if (translation === undefined) return true
    if (formerId === undefined || this.inputs.get(formerId) === forms[0]!.text) return false

    return this.host.pair(this.source).locked.idsTranslatedAs(translation.forms).includes(formerId)
  }
}

/** A document after its first run. */
export function translated(...parameters: ConstructorParameters<typeof Document>) {
  const document = new Document(...parameters)
  document.run()
  return document
}
