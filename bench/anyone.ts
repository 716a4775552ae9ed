import assert from 'node:assert/strict'
import { openWorkspace, type Workspace } from '../src/composition/index.js'
import { type Asked, ASKED, type Call, callsUnder } from './anyone-calls.js'
import { interleave, type Row, ratioOf, type Timing } from './measure.js'
import { newSqlitePath } from './stores.js'
import { type Projects, seedTeam } from './team.js'

const ROUNDS = 40

interface Team {
  readonly workspace: Workspace
  readonly projects: Projects
}

/** A row has the call of its subject whose time grows most. */
export async function* anyoneRows(): AsyncGenerator<Row> {
  const [large, small] = [await opened(100_000), await opened(10_000)]
  for (const [how, asked] of Object.entries(ASKED)) {
    const smallCalls = callsOf(small, asked)
    for (const [subject, calls] of Object.entries(callsOf(large, asked))) {
      const timed: { call: Call; timings: [Timing, Timing] }[] = []
      for (const [at, call] of calls.entries()) {
        const ofLarge = () => answerTo(large, asked, call)
        const ofSmall = () => answerTo(small, asked, smallCalls[subject]?.[at] ?? call)
        check(call, await ofLarge(), await ofSmall())
        timed.push({ call, timings: await interleave(ofLarge, ofSmall, ROUNDS) })
      }

      const growth = ({ timings: [a, b] }: (typeof timed)[number]) => a.median / b.median
      const worst = timed.reduce((a, b) => (growth(b) > growth(a) ? b : a))
      const work = `${subject} ${how}, 100,000 against 10,000: \`${labelOf(worst.call)}\``
      yield { group: 'Anyone', work, ...ratioOf(worst.timings), atMost: 2 }
    }
  }
  await Promise.all([large.workspace.close(), small.workspace.close()])
}

async function opened(size: number): Promise<Team> {
  const store = newSqlitePath()
  const projects = await seedTeam(store, size)
  return { workspace: await openWorkspace({ store }), projects }
}

function callsOf({ projects }: Team, { under }: Asked): Record<string, readonly Call[]> {
  return callsUnder(under && projects[under])
}

function answerTo({ workspace }: Team, { actor }: Asked, [name, args]: Call): Promise<unknown> {
  return (actor === 'owner' ? workspace : workspace.as(actor)).call(name, args)
}

/** The stores differ only in size, so their answers differ in little but ids. */
function check(call: Call, large: unknown, small: unknown): void {
  // A tenth of the smaller store has fewer blockers than fill an answer.
  const most = call[0] === 'creative_blockings' ? 2.5 : 1.33
  const ratio = JSON.stringify(large).length / JSON.stringify(small).length
  assert.ok(ratio > 0.75 && ratio < most, `${labelOf(call)} gives answers of unlike sizes`)
}

function labelOf([name, args]: Call): string {
  const shared = ['id', 'under', 'limit', 'max_chars']
  const filters = Object.entries(args).filter(([key]) => !shared.includes(key))
  return [name, ...filters.map(([key, value]) => `${key}=${String(value)}`)].join(' ')
}
