/** Rounding and zoom leave a scroll position a little short of an edge. */
const SLACK = 3

/** How near an end of what is loaded the reader gets before more is loaded. */
const NEAR = 900

/** How much of what comes before a message stays in view when the list opens at it. */
const CONTEXT_SHARE = 0.2

export interface RowInView {
  readonly id: number
  readonly showsTop: boolean
  readonly showsBottom: boolean
}

/**
 * The scrolling of a list of messages, each an element with a `data-message` id. It keeps the
 * reader's place itself, since not every browser does when the list changes above.
 */
export class Scroller {
  element: HTMLElement | null = null
  private place: { scrollTop: number; rows: { row: HTMLElement; top: number }[] } | undefined

  get isAtBottom(): boolean {
    return this.below <= SLACK
  }

  get isNearTop(): boolean {
    return (this.element?.scrollTop ?? 0) < NEAR
  }

  get isNearBottom(): boolean {
    return this.below < NEAR
  }

  /** Since the place was noted. */
  get hasMoved(): boolean {
    return this.element?.scrollTop !== this.place?.scrollTop
  }

  get hasMovedUp(): boolean {
    return !this.isAtBottom && (this.element?.scrollTop ?? 0) < (this.place?.scrollTop ?? 0)
  }

  /** Call it before the list changes. */
  notePlace(): void {
    const rows = this.visibleRows().map((row) => ({ row, top: row.offsetTop }))
    this.place = { scrollTop: this.element?.scrollTop ?? 0, rows }
  }

  /** Puts the first row that was in view, and is still there, where it was. */
  restorePlace(): void {
    const { scrollTop = 0, rows = [] } = this.place ?? {}
    const kept = rows.find(({ row }) => row.isConnected)
    const shift = kept ? kept.row.offsetTop - kept.top : 0
    if (shift !== 0) this.scrollTo(scrollTop + shift)
  }

  showMessage(id: number): void {
    const row = this.rows().find((one) => idOf(one) >= id)
    if (!row || !this.element) return this.showEnd()

    const { clientHeight } = this.element
    const spare = Math.max(0, clientHeight - row.offsetHeight)
    this.scrollTo(row.offsetTop - Math.min(spare, clientHeight * CONTEXT_SHARE))
  }

  /** It stops short of the end where the top of the message `keptId` would leave the view. */
  showEnd(keptId?: number): void {
    const kept = this.rows().find((row) => idOf(row) === keptId)
    this.scrollTo(kept?.offsetTop ?? this.element?.scrollHeight ?? 0)
  }

  inView(): RowInView[] {
    const { scrollTop = 0, clientHeight = 0 } = this.element ?? {}
    return this.visibleRows().map((row) => ({
      id: idOf(row),
      showsTop: row.offsetTop >= scrollTop - SLACK,
      showsBottom: row.offsetTop + row.offsetHeight <= scrollTop + clientHeight + SLACK,
    }))
  }

  private get below(): number {
    const { scrollHeight = 0, scrollTop = 0, clientHeight = 0 } = this.element ?? {}
    return scrollHeight - scrollTop - clientHeight
  }

  private scrollTo(top: number): void {
    this.element?.scrollTo({ top })
  }

  private rows(): HTMLElement[] {
    return [...(this.element?.querySelectorAll<HTMLElement>('[data-message]') ?? [])]
  }

  private visibleRows(): HTMLElement[] {
    const { scrollTop = 0, clientHeight = 0 } = this.element ?? {}
    return this.rows().filter(
      ({ offsetTop, offsetHeight }) =>
        offsetTop < scrollTop + clientHeight && offsetTop + offsetHeight > scrollTop,
    )
  }
}

function idOf(row: HTMLElement): number {
  return Number(row.dataset.message)
}
