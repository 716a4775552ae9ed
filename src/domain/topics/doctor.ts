import { byId, type Findings, groupBy } from '../core/index.js'
import { creatives } from '../tree/index.js'
import { contentParts, headOf, isLong, longContents, partsOf } from './contents.js'
import { address, type Addressed, type Message, messages, parties, PRIVATE } from './messages.js'
import { countIn, type NewRead, noneRead, reads } from './reads.js'
import { MAIN, newTopic, topics } from './topics.js'
import { type Counter, newestAt, noCount, RECENT, type Total, totals } from './totals.js'

export async function checkTopics(findings: Findings): Promise<void> {
  await checkMainTopics(findings)
  await checkCounters(findings)
}

async function checkMainTopics(findings: Findings): Promise<void> {
  const { tx } = findings
  for await (const stored of creatives.scan(tx)) {
    const withMain = byId(
      await topics.get(
        tx,
        stored.map(({ id }) => id),
      ),
    )
    const lacking = stored.filter(({ id }) => !withMain.has(id))
    await findings.missing(
      topics,
      lacking.map(({ id, created_at }) => ({
        ...newTopic(id, MAIN, created_at),
        id,
        role: 'main' as const,
      })),
    )
  }
}

/** Counts every topic's totals and read counts out of the messages, in one pass. */
async function checkCounters(findings: Findings): Promise<void> {
  const { tx } = findings
  const storedTotals = await totals.find(tx, { index: 'id' })
  const storedReads = await reads.find(tx, { index: 'id' })
  const keyOf = ({ topic_id, audience }: Pick<Total, 'topic_id' | 'audience'>) =>
    `${topic_id} ${audience}`

  // An arrival number stays used when its message leaves, so the stored one is a lower bound.
  const counters = new Map(
    storedTotals.map((total) => [
      keyOf(total),
      { ...noCount(total.topic_id, total.audience), arrival: total.arrival },
    ]),
  )
  const recounted: NewRead[] = storedReads.map((read) => ({
    ...read,
    known_messages: 0,
    known_notices: 0,
  }))
  const readers = groupBy(recounted, (read) => read.topic_id)

  for await (const chunk of messages.scan(tx)) {
    await checkContents(chunk, findings)
    await checkParties(chunk, findings)
    for (const addressed of await address(tx, chunk)) {
      const { topic_id, author_id } = addressed.message
      for (const audience of addressed.audiences) {
        const key = keyOf({ topic_id, audience })
        counters.set(key, withMessage(counters.get(key) ?? noCount(topic_id, audience), addressed))
      }

      const own = readers.get(topic_id) ?? []
      // An author gets a row only from a message that counts for it.
      const isFirst = author_id !== 0 && !own.some((read) => read.actor_id === author_id)
      if (isFirst && countIn(noneRead(topic_id, author_id), addressed, 1))
        own.push(noneRead(topic_id, author_id))
      readers.set(topic_id, own)
      for (const read of own) countIn(read, addressed, 1)
    }
  }

  await findings.columns(
    totals,
    storedTotals.map((total) => [total, splitAs(total, counters.get(keyOf(total)))]),
  )
  for (const total of storedTotals) counters.delete(keyOf(total))
  await findings.missing(totals, [...counters.values()])
  await findings.columns(
    reads,
    storedReads.map((read, at) => [read, recounted[at] ?? {}]),
  )
  // An author of nothing that counts, such as an approval's prompt, needs no row.
  await findings.missing(
    reads,
    [...readers.values()]
      .flat()
      .filter((read) => read.id === undefined && read.known_messages + read.known_notices > 0),
  )
}

/** The same time may be split in many ways, and the stored way is as good as any. */
function splitAs(stored: Total, counted: Counter | undefined): Partial<Counter> {
  if (!counted || newestAt(counted) !== newestAt(stored)) return counted ?? {}
  return { ...counted, newest_at: stored.newest_at, newest_rest: stored.newest_rest }
}

/** The messages come oldest first. */
function withMessage(counter: Counter, { message }: Addressed): Counter {
  return {
    ...counter,
    count: counter.count + 1,
    chars: counter.chars + message.length,
    arrival: Math.max(counter.arrival, message.arrival),
    recent_ids: [message.id, ...counter.recent_ids].slice(0, RECENT),
    newest_at: message.created_at,
  }
}

async function checkContents(chunk: readonly Message[], findings: Findings): Promise<void> {
  const { tx } = findings
  for (const message of chunk.filter(isLong)) {
    const whole = await longContents.getOne(tx, message.id)
    if (!whole) {
      findings.lost('messages', message.id, 'its whole text is missing')
      continue
    }
    await findings.columns(messages, [[message, headOf(whole.text)]])
    await findings.rows(
      contentParts,
      await contentParts.find(tx, { index: 'message', equal: [message.id] }),
      partsOf(message.id, whole.text),
    )
    Object.assign(message, headOf(whole.text))
  }
}

async function checkParties(chunk: readonly Message[], findings: Findings): Promise<void> {
  const own = byId(chunk.filter((message) => message.kind === PRIVATE))
  const rows = await parties.find(findings.tx, { index: 'message', equal: [[...own.keys()]] })
  await findings.columns(
    parties,
    rows.map((party) => [party, { topic_id: own.get(party.message_id)?.topic_id ?? 0 }]),
  )

  for (const party of rows) own.delete(party.message_id)
  for (const id of own.keys())
    findings.lost('messages', id, 'it is private, and its parties are missing')
}
