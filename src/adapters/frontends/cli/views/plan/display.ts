import type { PlanEvent } from '../../../kit/plan-terms.js'
import type { Paint } from '../../output.js'
import { Board } from './board.js'
import { eventLines } from './event-lines.js'
import { LiveArea, type Screen } from './live-area.js'

/** The clocks, a program's last line and a new size show at this pace, however much is logged. */
const FRAME_MS = 125

export interface PlanDisplay {
  readonly tell: (event: PlanEvent) => void
  /** Takes the lanes off the screen. Call it before anything else is printed. */
  close(): void
}

/** On a terminal the lanes, live; in a pipe a line for each change. `verbose` adds all that is logged. */
export function planDisplay(screen: Screen, paint: Paint, verbose: boolean): PlanDisplay {
  const linesOf = (event: PlanEvent) =>
    event.type === 'log' && !verbose ? [] : eventLines(event, paint)
  const plain = (event: PlanEvent) => {
    for (const line of linesOf(event)) screen.write(`${line}\n`)
  }
  if (!screen.isTTY || process.env.TERM === 'dumb') return { tell: plain, close() {} }

  const area = new LiveArea(screen)
  const board = new Board(performance.now())
  const draw = (lasting: readonly string[]) => {
    const size = { columns: screen.columns || 80, rows: screen.rows || 24 }
    area.draw(lasting, board.lines(size, performance.now(), paint))
  }
  const timer = setInterval(draw, FRAME_MS, []).unref()
  let isClosed = false

  return {
    tell(event) {
      if (isClosed) return plain(event)

      board.apply(event, performance.now())
      const lasting = event.type === 'step' && !verbose ? [] : linesOf(event)
      if (lasting.length > 0) draw(lasting)
    },
    close() {
      isClosed = true
      clearInterval(timer)
      area.draw([], [])
    },
  }
}
