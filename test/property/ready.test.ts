import fc from 'fast-check'
import { expect, test } from 'vitest'
import { times } from '../support/fuzz-dice.js'
import { claimNext, HOUR, undelete, workTeam } from '../support/work-team.js'
import { intents, operationsOf, pick, picked, weighted } from './tree-model.js'
import { after, emptyWorld, readyIn } from './work-model.js'

const tags = fc.subarray(['bug', 'ui'])
const priority = fc.integer({ min: 0, max: 4 })
const update = (fields, more = {}) =>
  fc.record({ action: fc.constant('update'), fields: fc.record(fields), subject: pick, ...more })
const plain = (action) => fc.record({ action: fc.constant(action), at: pick })
const blockers = fc.array(pick, { maxLength: 2 })

const INTENTS = {
  ...intents,
  createBlocked: fc.tuple(intents.create, blockers).map(([one, on]) => ({ ...one, blockers: on })),
  edit: update({ priority, tags }),
  block: update({}, { blockers }),
  hold: update({ hold: fc.constantFrom('wait', '') }),
  assign: update({ assignee: fc.constantFrom('ada', 'bo', 'none') }),
  reopen: update({ reopen: fc.constant(true) }),
  claim: plain('claim'),
  wait: plain('wait'),
  undelete: plain('undelete'),
}

function operationOf({ tree, trash }, intent, label) {
  const { action, at } = intent
  if (action === 'undelete') return trash.length > 0 && { action, id: picked(trash, at).node.id }
  if (at !== undefined) return { action }

  const [operation] = operationsOf(tree, intent, label)
  if (!operation || !intent.blockers || tree.length === 0) return operation
  return { ...operation, blocked_by: intent.blockers.map((one) => picked(tree, one).id) }
}

/** Runs an operation on both sides, and returns the model's new world. */
async function play(team, world, actor, operation) {
  const { action, ...args } = operation
  const who = team[actor]
  if (action === 'wait') team.clock.advance(HOUR)
  if (action === 'wait') return after(world, actor, operation)
  if (action === 'claim') {
    const [id] = readyIn(world)
    expect(await claimNext(who)).toBe(id)
    return after(world, actor, id ? { action: 'update', id, assignee: actor } : operation)
  }

  const call = async () =>
    action === 'undelete' ? undelete(who, args.id) : (await who.batch(operation)).results[0]
  if (after(world, actor, operation)) return after(world, actor, operation, (await call()).id)

  const isBesideItself = args.id !== undefined && args.id === (args.after_id ?? args.before_id)
  await team.w.refuses(isBesideItself ? 'invalid' : 'conflict', call)
  return world
}

async function allPages(w, args, cursor?) {
  const page = await w.call('creative_ready', { ...args, cursor })
  const rest = page.has_more ? await allPages(w, args, page.next_cursor) : []
  return [...page.creatives.map(({ id }) => id), ...rest]
}

function expectModelHolds(weights, numRuns) {
  const step = fc.record({
    intent: weighted(INTENTS, weights),
    actor: fc.constantFrom('ada', 'bo'),
    under: fc.option(pick, { freq: 2 }),
    anyOf: tags,
    limit: fc.integer({ min: 1, max: 4 }),
  })
  const property = fc.asyncProperty(
    fc.array(step, { maxLength: 70, size: 'max' }),
    async (script) => {
      const team = await workTeam({ trusted: true, access: 'admin' })
      let world = emptyWorld()
      for (const [label, { intent, actor, under, anyOf, limit }] of script.entries()) {
        const operation = operationOf(world, intent, label)
        if (operation) world = await play(team, world, actor, operation)

        const filter = {
          under: under === null ? undefined : picked(world.tree, under)?.id,
          tags: anyOf.length > 0 ? anyOf : undefined,
        }
        expect(await allPages(team.w, {})).toEqual(readyIn(world))
        expect(await allPages(team.w, { ...filter, limit })).toEqual(readyIn(world, filter))
      }
    },
  )
  return fc.assert(property, { seed: 1, numRuns: times(numRuns) })
}

test('ready follows the model through any work', () =>
  expectModelHolds(
    {
      create: 8,
      createBlocked: 3,
      link: 1,
      edit: 4,
      block: 3,
      hold: 2,
      claim: 2,
      assign: 1,
      wait: 2,
      move: 3,
      complete: 3,
      reopen: 2,
      archive: 2,
      note: 1,
      delete: 2,
      undelete: 2,
    },
    40,
  ))

test('claims lapse as in the model', () =>
  expectModelHolds(
    {
      create: 3,
      claim: 4,
      assign: 2,
      wait: 6,
      hold: 2,
      complete: 1,
      reopen: 1,
      archive: 2,
      delete: 1,
      undelete: 1,
    },
    30,
  ))

test('a change is refused just when a dependency could never be met', () =>
  expectModelHolds(
    { create: 2, createBlocked: 3, link: 2, block: 5, move: 4, delete: 3, undelete: 3 },
    40,
  ))
