import { setTimeout as sleep } from 'node:timers/promises'
import { type Row, rowOf, timeOf, timingOf } from '../measure.js'
import { planOf, USUAL } from '../plans.js'
import { type Client, withServer } from './client.js'

const ROUNDS = 3
const PROBE_MS = 10

export async function stallRow(): Promise<Row> {
  const markdown = planOf(100_000, USUAL)
  const waits: number[] = []
  const imports: number[] = []
  for (let round = 0; round < ROUNDS; round++) {
    const { longestWait, time } = await withServer((client) => probeImport(client, markdown))
    waits.push(longestWait)
    imports.push(time)
  }

  const work =
    "The longest wait for `/healthz` during an import of 100,000 items, against the import's time"
  return rowOf('Stalls', work, [timingOf(waits), timingOf(imports)], 0.2)
}

async function probeImport({ url, post }: Client, markdown: string) {
  const ended = new AbortController()
  const probe = async () => {
    let longest = 0
    while (!ended.signal.aborted) {
      const wait = await timeOf(async () => {
        const response = await fetch(`${url}/healthz`)
        if ((await response.text()) !== '{"ok":true}') throw new Error('The server is not healthy')
      })
      longest = Math.max(longest, wait)
      await sleep(PROBE_MS)
    }
    return longest
  }

  const importing = timeOf(() => post('/api/creative_import_service', { markdown, parent_id: 0 }))
  const [longestWait, time] = await Promise.all([probe(), importing.finally(() => ended.abort())])
  return { longestWait, time }
}
