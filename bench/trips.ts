import { countTrips, MOST_TRIPS } from '../test/support/counted-trips.js'
import { type Row, unmeasured } from './measure.js'
import { benchPostgres, NO_POSTGRES } from './stores.js'

const GROUP = 'Postgres'

/** These rows hold a count in place of a ratio. */
export async function* tripRows(): AsyncGenerator<Row> {
  const server = await benchPostgres()
  if (!server) {
    yield unmeasured(GROUP, 'Round trips', NO_POSTGRES, { atMost: MOST_TRIPS['A post'] })
    return
  }

  try {
    for (const [work, count] of await countTrips(server.newUrl())) {
      const figures = `${count} round trips`
      yield { group: GROUP, work, figures, ratio: count, atMost: MOST_TRIPS[work] }
    }
  } finally {
    await server.remove()
  }
}
