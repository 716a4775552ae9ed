import { PleachError } from '../../src/composition/index.js'
import { isReadOnly } from '../../src/domain/core/commands/command.js'
import { parametersOf } from '../../src/domain/core/commands/parameters.js'
import { defineCommand } from '../../src/domain/core/index.js'
import { releaseLapsed } from '../../src/domain/tree/claims.js'
import { SCHEMA } from '../../src/domain/workspace/catalog.js'
import { callsOf } from './growth-calls.js'
import { isCovered } from './growth-faults.js'
import { grow, growingWorld, plant } from './growth-workspace.js'

/** Of everything, in the smaller workspace. It is more than a page holds. */
export const SIZE = 210

const DAY = 24 * 60 * 60 * 1000

const lapseClaims = defineCommand({
  name: 'lapse_claims',
  description: 'Store that claims have lapsed.',
  input: {},
  kind: 'outside',
  readOnly: false,
  run: (_, outside) => releaseLapsed(outside),
})

const mayOnlyRead = (command) => isReadOnly(command) || 'asRead' in command

/** Who calls, and whether on a project that stays small or on the one that grows. */
const CALLERS = [
  { who: 'owner', on: 'small' },
  { who: 'guest', on: 'small' },
  { who: 'agent', on: 'small' },
  { who: 'owner', on: 'small', isLater: true, only: mayOnlyRead },
  { who: 'owner', on: 'large' },
  { who: 'guest', on: 'large' },
  { who: 'agent', on: 'large', only: (command) => !isReadOnly(command) },
]

/** No count of such a command could fail, and its calls are the slowest. */
const growsAlways = ({ grows = [] }) =>
  grows.some(
    ({ with: extent, why: _, ...limits }) =>
      extent === 'workspace' && Object.keys(limits).length === 0,
  )

/** The owner's call shows that it grows, and anyone else's could not fail. */
const isExcused = ({ grows = [] }, call) =>
  grows.some((growth) => !growth.in && !growth.forGuests && isCovered(growth, call))

function callersOf(command) {
  if (growsAlways(command)) return CALLERS.slice(0, 1)
  return CALLERS.filter(({ only = () => true }) => only(command))
}

async function countCall({ store, resetDisk }, caller, { name }, args) {
  // Every wait ends at once, and one that has ended would be given no turn.
  const options = name === 'task_next' && !args.wait ? {} : { waitSignal: AbortSignal.abort() }
  let answer, refusal
  const used = await store.trial(() =>
    store.count(async () => {
      try {
        answer = await caller.call(name, args, options)
      } catch (error) {
        if (!(error instanceof PleachError) || error.code === 'internal') throw error
        if (error.code !== 'approval_required') refusal = error.message
      }
    }),
  )
  if (/^skill/i.test(name)) resetDisk()
  const cursor = /cursor\W+([\w.-]{8,})/.exec(JSON.stringify(answer) ?? '')?.[1]
  return { args, used, refusal, cursor }
}

async function countCommand(world, owner, command, { who, on, isLater }, project) {
  const caller = who === 'owner' ? owner : owner.as(project[who])
  const calls = await callsOf(command, { ...project, owner, caller, store: world.store })
  const counts = []
  if (isLater) {
    world.clock.advance(DAY)
    // Of a tick, only the lapse of claims: the rest would wake every sleeping run.
    await owner.call(lapseClaims.name)
  }
  for (const [index, args] of calls.entries()) {
    // One call at both sizes shows that it grows. The others only have to succeed.
    const hasSucceeded = counts.some(([, { refusal }]) => refusal === undefined)
    if (hasSucceeded && project.name === 'later' && growsAlways(command)) break

    const key = `${command.name} ${who} ${on} ${isLater} ${index}`
    const about = { command, who, on, by: `${who}${isLater ? ', a day later' : ''}` }
    if (who !== 'owner' && isExcused(command, { who, on, args })) continue

    const first = await countCall(world, caller, command, args)
    counts.push([key, { ...about, ...first }])
    if (!first.cursor || !parametersOf(command).properties.cursor) continue

    const next = await countCall(world, caller, command, { ...args, cursor: first.cursor })
    counts.push([`${key} next`, { ...about, ...next }])
  }
  if (isLater) world.clock.advance(-DAY)
  return counts
}

async function countAll(world, owner, commands, projects) {
  const counts = []
  for (const command of commands) {
    for (const caller of callersOf(command)) {
      const count = () => countCommand(world, owner, command, caller, projects[caller.on])
      counts.push(...(await world.store.trial(count)))
    }
  }
  return new Map(counts)
}

/** How many more calls and rows, for each method and index. */
function differences(before, after) {
  const by = (unit, what) => (after.get(what)?.[unit] ?? 0) - (before.get(what)?.[unit] ?? 0)
  const asked = [...new Set([...before.keys(), ...after.keys()])]
  return asked.map((what) => ({ what, calls: by('calls', what), rows: by('rows', what) }))
}

/** Makes every call in a workspace of `SIZE`, and again in one of twice that. */
export async function measureGrowth(builtIn, hosted = []) {
  const commands = [...builtIn, ...hosted]
  const world = growingWorld([...hosted, lapseClaims])
  const { store, open } = world
  const large = await open((owner) => plant(owner, store, 'large'))
  const rowCounts = () =>
    store.read((tx) => Promise.all(SCHEMA.tables.map((table) => tx.total(table, { index: 'id' }))))
  const fill = (from, count) => open((owner) => grow(owner, store, large, from, count))
  const measure = (small) =>
    open(async (owner) => {
      // A new process checks every schedule in its first tick, whichever call that is part of.
      await owner.call('tick')
      const counts = await countAll(world, owner, commands, { small, large })
      return { rows: await rowCounts(), counts }
    })

  // Each small project has half of the rest before it and half after it, for scans that end early.
  await fill(0, SIZE / 2)
  const early = await open((owner) => plant(owner, store, 'early'))
  await fill(SIZE / 2, SIZE / 2)
  const before = await measure(early)
  const later = await open((owner) => plant(owner, store, 'later'))
  await fill(SIZE, SIZE / 2)
  await fill(SIZE * 1.5, SIZE / 2)
  const after = await measure(later)

  return {
    addedRows: SCHEMA.tables.map(({ name }, at) => [
      name,
      after.rows[at].count - before.rows[at].count,
    ]),
    calls: [...new Map([...before.counts, ...after.counts])].map(([key, call]) => {
      const earlier = before.counts.get(key) ?? call
      return {
        ...call,
        refusal: call.refusal ?? earlier.refusal,
        more: differences(earlier.used, call.used),
      }
    }),
  }
}
