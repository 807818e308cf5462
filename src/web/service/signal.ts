import { useLayoutEffect, useReducer } from 'preact/hooks'

/** A value outside any component. It changes at once, and the components that use it follow. */
export class Signal<Value> {
  #value: Value
  readonly #listeners = new Set<() => void>()

  constructor(value: Value) {
    this.#value = value
  }

  get value(): Value {
    return this.#value
  }

  set value(value: Value) {
    this.#value = value
    for (const listener of [...this.#listeners]) listener()
  }

  /** Returns the function that unsubscribes. */
  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener)
    return () => void this.#listeners.delete(listener)
  }
}

export function useSignal<Value>(signal: Signal<Value>): Value {
  useSignals([signal])
  return signal.value
}

/** Draws the component again when any of them changes. */
export function useSignals(signals: Signal<unknown>[]): void {
  const [, render] = useReducer<number, void>((renders) => renders + 1, 0)

  useLayoutEffect(() => {
    const stops = signals.map((signal) => signal.subscribe(() => render()))
    return () => {
      for (const stop of stops) stop()
    }
  }, signals)
}
