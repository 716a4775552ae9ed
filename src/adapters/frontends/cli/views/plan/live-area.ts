/** From the second column, since tmux keeps in its history a screen that is cleared from the corner. */
const CLEAR_BELOW = '\r\x1b[C\x1b[J\r\x1b[K'
const NO_WRAP = '\x1b[?7l'
const WRAP = '\x1b[?7h'

export interface Screen {
  readonly isTTY?: boolean
  readonly columns?: number
  readonly rows?: number
  write(text: string): unknown
}

/**
 * Lines at the foot of a terminal that are drawn anew, with lasting ones scrolling away above them.
 *
 * The cursor rests at the top of the area. So a redraw need not know how many rows the last one
 * takes by now, which after a resize differs between terminals.
 */
export class LiveArea {
  private drawn = ''

  constructor(private readonly screen: Screen) {}

  /** Both must be printable already. */
  draw(lasting: readonly string[], live: readonly string[]): void {
    // With wrapping off, a character that is wider than we think cannot add a row.
    const area =
      live.length > 0 ? `${NO_WRAP}\n${live.join('\n')}${WRAP}\r\x1b[${live.length}A` : ''
    if (lasting.length === 0 && area === this.drawn) return

    this.drawn = area
    this.screen.write(CLEAR_BELOW + lasting.map((line) => `${line}\n`).join('') + area)
  }
}
