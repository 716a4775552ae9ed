import { defineCommand } from '../core/index.js'

/** Claims lapse, and drafts come into the quarantine, with no write to the store. */
const LONGEST_SECONDS = 3

export function changeWait(tables: readonly string[]) {
  return defineCommand({
    name: 'change_wait',
    description: `Wait until anything may have changed, for at most ${LONGEST_SECONDS} seconds. The server then refreshes the answers that it streams.`,
    reach: 'local',
    input: {},
    kind: 'outside',
    readOnly: true,
    async run(_, outside) {
      let looks = 0
      const wait = { tables, seconds: LONGEST_SECONDS, pollMs: LONGEST_SECONDS * 1000 }
      await outside.waitFor(wait, async () => looks++ > 0 || undefined)
      return { success: true }
    },
  })
}
