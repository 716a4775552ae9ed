import { type Middleware, PleachError } from 'pleach'

export interface Quota {
  /** The commands that count. */
  readonly commands: readonly string[]
  /** How many such calls each actor has in a UTC day. */
  readonly perDay: number
  readonly now?: () => Date
}

/** For one workspace in one process. Several processes would keep the counts in a shared cache. */
export function quota({ commands, perDay, now = () => new Date() }: Quota): Middleware {
  let today = { date: '', used: new Map<number, number>() }

  return async ({ command, actor, rehearsal, repeat }, next) => {
    if (!commands.includes(command) || rehearsal || repeat) return next()

    const date = now().toISOString().slice(0, 10)
    if (date !== today.date) today = { date, used: new Map() }
    const { used } = today
    const count = (): number => used.get(actor.id) ?? 0

    if (count() >= perDay) {
      throw new PleachError(
        'over_quota',
        `${actor.name} has made today's ${perDay} calls of ${commands.join(', ')}. Try again after midnight UTC.`,
      )
    }

    // Counted first, so that calls at the same moment cannot all take the last one.
    used.set(actor.id, count() + 1)
    try {
      return await next()
    } catch (error) {
      used.set(actor.id, count() - 1)
      throw error
    }
  }
}
