// Posts what begins to wait for one person to a webhook, as {"text": …}, which Slack and Mattermost take.
//   pleach token create --for owner --scope read
//   PLEACH_URL=http://127.0.0.1:4646 PLEACH_TOKEN=pleach_… WEBHOOK_URL=https://… node post-waiting.mjs
import { setTimeout as sleep } from 'node:timers/promises'
import { createClient } from 'pleach/client'

const { PLEACH_URL: url, PLEACH_TOKEN: token, WEBHOOK_URL, EVERY_SECONDS = '10' } = process.env
if (!url || !token || !WEBHOOK_URL || !(Number(EVERY_SECONDS) > 0)) {
  console.error('Set PLEACH_URL, PLEACH_TOKEN and WEBHOOK_URL. EVERY_SECONDS is a number, if set.')
  process.exit(2)
}

const MOST_LINES = 10
const { call } = createClient({ url, token })

// It asks again and again, since some things begin to wait by the clock alone, with no event.
for (let posted = new Set(); ; await sleep(1000 * Number(EVERY_SECONDS))) {
  try {
    const { count, items } = await allThatWaits()
    const fresh = items.filter((item) => !posted.has(nameOf(item)))
    if (fresh.length > 0) await post(count, fresh)
    posted = new Set(items.map(nameOf))
  } catch (error) {
    // What was not posted is still fresh next time.
    console.error(`Nothing was posted: ${error.message}`)
    if (error.code === 'unauthenticated') process.exit(1)
  }
}

async function allThatWaits(after) {
  const { count, items, next } = await call('attention_list', { limit: 100, after })
  const rest = next ? (await allThatWaits(items.at(-1).key)).items : []
  return { count, items: [...items, ...rest] }
}

/** A review that comes back in a later round has its old key and a new time. */
function nameOf({ key, since }) {
  return `${key} ${since}`
}

async function post(count, fresh) {
  const lines = fresh
    .slice(0, MOST_LINES)
    .map(({ title, detail }) => `• ${inert(detail ? `${title} · ${detail}` : title)}`)
  const more = fresh.length > MOST_LINES ? [`and ${fresh.length - MOST_LINES} more`] : []
  const text = [`${count} waiting for you at ${url}. New:`, ...lines, ...more].join('\n')

  const response = await fetch(WEBHOOK_URL, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify({ text }),
    signal: AbortSignal.timeout(30_000),
  })
  await response.body?.cancel()
  if (!response.ok) throw new Error(`The webhook answered ${response.status}.`)
}

/** Agents wrote these words. In a code span, and escaped, they make no link and call no @channel. */
function inert(text) {
  const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
  return `\`${escaped.replaceAll('`', "'")}\``
}
