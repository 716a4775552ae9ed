import type { Lane, PlanEvent, PlanTask, Step } from '../../../kit/plan-terms.js'
import { dollars } from '../../../kit/usage-text.js'
import type { Paint } from '../../output.js'
import { fit, widthOf } from '../layout.js'
import { logLines, plainLine, taskName } from './event-lines.js'

/** Narrower than this, a lane's last line gets a row of its own. */
const WIDE = 100
const NAME_WIDTH = 36
const LEAST_NAME_WIDTH = 12
const STEP_WIDTH = 'preparing'.length

interface Busy {
  readonly task: PlanTask
  readonly step: Step
  /** When the lane took the task. */
  readonly since: number
  readonly lastLine: string
}

export interface Size {
  readonly columns: number
  readonly rows: number
}

/** What the lanes are doing now, by the worker's events. */
export class Board {
  private readonly busy = new Map<Lane, Busy>()
  private readonly pauses = new Map<string, string>()
  private lanes: number | undefined
  private lastLine = ''
  private landed = 0
  private cost: number | undefined

  constructor(private readonly since: number) {}

  apply(event: PlanEvent, now: number): void {
    switch (event.type) {
      case 'started':
        this.lanes = event.lanes
        break
      case 'step': {
        const before = this.busy.get(event.lane)
        const since = before?.task.id === event.task.id ? before.since : now
        this.busy.set(event.lane, { task: event.task, step: event.step, since, lastLine: '' })
        break
      }
      case 'log':
        this.noteLine(event.lane, logLines(event.text).at(-1))
        break
      case 'used':
        if (event.usage.cost_usd !== undefined) this.cost = (this.cost ?? 0) + event.usage.cost_usd
        break
      case 'ended':
        this.busy.delete(event.lane)
        if (event.ending === 'landed') this.landed++
        break
      case 'paused':
        this.pauses.set(event.what, plainLine(event.why, WIDE * 3))
        break
      case 'resumed':
        this.pauses.delete(event.what)
        break
      case 'notice':
        break
    }
  }

  /** No line is wider than the screen, and there are fewer lines than it has rows. */
  lines({ columns, rows }: Size, now: number, paint: Paint): string[] {
    const room = Math.max(1, rows - 2)
    const foot = [
      ...[...this.pauses.values()].map((why) => paint.yellow(fit(`Paused: ${why}`, columns))),
      paint.dim(fit(this.status(now), columns)),
    ].slice(-room)

    const lanes = [...this.busy].sort(([a], [b]) => rank(a) - rank(b)).map(([, busy]) => busy)
    const free = room - foot.length
    const hasTwoRows = columns < WIDE && lanes.length * 2 <= free
    const shown = lanes.slice(0, lanes.length > free ? Math.max(0, free - 1) : free)
    const unshown = shown.length < lanes.length && free > 0 ? lanes.length - shown.length : 0
    return [
      ...shown.flatMap((busy) => laneLines(busy, columns, hasTwoRows, now, paint)),
      ...(unshown > 0 ? [paint.dim(fit(`and ${unshown} more`, columns))] : []),
      ...foot,
    ]
  }

  private noteLine(lane: Lane | undefined, lastLine: string | undefined): void {
    if (lastLine === undefined) return
    const busy = lane === undefined ? undefined : this.busy.get(lane)
    if (lane !== undefined && busy) this.busy.set(lane, { ...busy, lastLine })
    else this.lastLine = lastLine
  }

  private status(now: number): string {
    const time = clock(now - this.since)
    if (this.lanes === undefined) return `Starting · ${time}  ${this.lastLine}`.trimEnd()

    const working = [...this.busy.keys()].filter((lane) => typeof lane === 'number').length
    const isIdle = this.busy.size === 0 && this.pauses.size === 0
    return [
      isIdle ? 'Waiting for work' : `${working} of ${this.lanes} lanes busy`,
      `${this.landed} landed`,
      ...(this.cost === undefined ? [] : [dollars(this.cost)]),
      time,
    ].join(' · ')
  }
}

function laneLines(
  { task, step, since, lastLine }: Busy,
  columns: number,
  hasTwoRows: boolean,
  now: number,
  paint: Paint,
): string[] {
  const time = clock(now - since)
  const state = `${step.padEnd(STEP_WIDTH)}  round ${task.round}  ${time.padStart(5)}`
  const nameWidth = Math.min(columns < WIDE ? WIDE / 2 : NAME_WIDTH, columns - state.length - 2)
  const below = hasTwoRows ? [paint.dim(fit(`  ${lastLine}`, columns))] : []
  if (nameWidth < LEAST_NAME_WIDTH)
    return [fit(`[${task.id}] ${step} r${task.round} ${time}`, columns), ...below]

  const name = fit(taskName(task), nameWidth)
  const row = `${name}${' '.repeat(nameWidth - widthOf(name))}  ${paint.cyan(state)}`
  if (columns < WIDE) return [row, ...below]
  return [`${row}  ${paint.dim(fit(lastLine, columns - nameWidth - state.length - 4))}`]
}

function rank(lane: Lane): number {
  return lane === 'landing' ? Number.MAX_SAFE_INTEGER : lane
}

/** `0:07`, `12:30`, `1:02:03`. */
function clock(milliseconds: number): string {
  const seconds = Math.floor(milliseconds / 1000)
  const two = (count: number) => String(count % 60).padStart(2, '0')
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60)]
  return `${hours > 0 ? `${hours}:${two(minutes)}` : minutes}:${two(seconds)}`
}
