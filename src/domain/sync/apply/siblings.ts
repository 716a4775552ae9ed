import { present } from '../../core/index.js'
import { type Creative, POSITION_GAP } from '../../tree/index.js'

/** Stands before the first child and after the last. */
const END = 0

/** The children of one parent, in an order that takes any number of changes at a constant cost each. */
export class Siblings {
  private readonly next = new Map([[END, END]])
  private readonly previous = new Map([[END, END]])
  /** Of those that have not been moved. */
  private readonly positions = new Map<number, number>()

  constructor(rows: readonly Creative[]) {
    for (const { id, position } of rows.toSorted((a, b) => a.position - b.position)) {
      this.putAfter(id, this.before(END))
      this.positions.set(id, position)
    }
  }

  has(id: number): boolean {
    return this.next.has(id)
  }

  remove(id: number): void {
    if (!this.has(id)) return
    this.join(this.before(id), this.after(id))
    for (const map of [this.next, this.previous, this.positions]) map.delete(id)
  }

  putAfter(id: number, sibling: number): void {
    this.join(id, this.after(sibling))
    this.join(sibling, id)
  }

  /** Last, if there is no such sibling. */
  putBeforeFirst(id: number, isWanted: (sibling: number) => boolean): void {
    let sibling = this.after(END)
    while (sibling !== END && !isWanted(sibling)) sibling = this.after(sibling)
    this.putAfter(id, this.before(sibling))
  }

  /** For those that were put somewhere, and for as few of the others as have to make room. */
  newPositions(): Map<number, number> {
    const placed = new Map<number, number>()
    let low: number | undefined
    let run: number[] = []
    const settle = (from: number, gap: number): void => {
      for (const [at, id] of run.entries()) placed.set(id, from + gap * (at + 1))
      run = []
    }

    for (let id = this.after(END); id !== END; id = this.after(id)) {
      const high = this.positions.get(id)
      const from = low ?? (high ?? 0) - (run.length + 1) * POSITION_GAP
      const gap = high === undefined ? 0 : Math.floor((high - from) / (run.length + 1))
      if (gap < 1) run.push(id)
      else {
        settle(from, gap)
        low = high
      }
    }
    settle(low ?? -POSITION_GAP, POSITION_GAP)
    return placed
  }

  private after(id: number): number {
    return present(this.next.get(id), 'next sibling')
  }

  private before(id: number): number {
    return present(this.previous.get(id), 'previous sibling')
  }

  private join(first: number, second: number): void {
    this.next.set(first, second)
    this.previous.set(second, first)
  }
}
