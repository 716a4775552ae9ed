import fc from 'fast-check'
import { expect, test } from 'vitest'
import { times } from '../support/fuzz-dice.js'
import { dump, refusalOf, testWorkspace } from '../support/workspace.js'
import * as rule from './access-model.js'
import * as model from './tree-model.js'

const MISSING = 987_654
const { pick, picked } = model

const members = fc.array(
  fc.record({
    kind: fc.constantFrom('person', 'agent'),
    access: fc.constantFrom('write', 'write', ...rule.LEVELS),
  }),
  { minLength: 2, maxLength: 3 },
)
const share = fc.record({
  subject: pick,
  to: pick,
  level: fc.constantFrom('no_access', 'write', 'inherit', ...rule.LEVELS),
})
const mixed = fc.array(
  fc.record({
    by: pick,
    /** Otherwise a share is made by the owner, so that enough of them succeed. */
    byAnyone: fc.boolean(),
    intent: model.weighted(
      { ...model.intents, share },
      { create: 8, link: 2, share: 7, move: 3, delete: 1 },
    ),
  }),
  { minLength: 20, maxLength: 50, size: 'max' },
)

/**
 * The owner builds a small tree and shares it thickly, and then members move and delete in it.
 * A script of mixed steps seldom puts a writer, a hidden branch and a nested share together.
 */
const reshuffles = fc
  .tuple(
    fc.array(pick, { minLength: 7, maxLength: 7 }),
    fc.array(share, { minLength: 6, maxLength: 12 }),
    fc.array(
      fc.tuple(fc.constantFrom(1, 2), model.weighted(model.intents, { move: 3, delete: 1 })),
      {
        minLength: 10,
        maxLength: 10,
      },
    ),
  )
  .map(([parents, shares, changes]) =>
    [
      ...parents.map((at, made) => {
        const spot = { key: made < 2 ? 'top' : 'parent_id', at }
        return { by: 0, intent: { action: 'create', fields: {}, spot } }
      }),
      ...shares.map((intent) => ({ intent })),
      ...changes.map(([by, intent]) => ({ by, intent })),
    ].map((step) => ({ ...step, sparesInboxes: true })),
  )

const targetsOf = (tree, { sparesInboxes }) => tree.filter((node) => !(sparesInboxes && node.inbox))

async function newWorld(team) {
  const workspace = await testWorkspace()
  const actors = [{ name: 'owner', kind: 'person', access: 'write' }]
  for (const [at, member] of team.entries()) {
    actors.push({ name: `member${at}`, ...member })
    await workspace.call('actor_add', { ...actors.at(-1), trusted: member.kind === 'agent' })
  }

  const tree = []
  for (const { name } of actors) {
    const { inbox_id: id } = await workspace.as(name).call('whoami')
    const inbox = { text: 'Inbox', own: 0, note: true, inbox: true }
    tree.push({ ...inbox, id, parent: 0, origin: 0, owner: name })
  }
  return { workspace, actors, tree }
}

async function expectRefused({ workspace, tree }, actor, call, codes) {
  const before = JSON.stringify(await dump(workspace.store))
  const refusal = await refusalOf(call())
  expect(codes).toContain(refusal.code)
  expect(JSON.stringify(await dump(workspace.store))).toBe(before)
  expectNoHiddenText(tree, actor, [refusal, refusal.message])
}

function expectNoHiddenText(tree, actor, answer) {
  const text = JSON.stringify(answer)
  const hidden = tree.filter(
    (node) => node.text.startsWith('item') && !rule.mayRead(tree, actor, node),
  )
  expect(hidden.filter((node) => text.includes(node.text))).toEqual([])
}

async function playShare(world, step) {
  const { by, byAnyone, intent } = step
  const { workspace, actors, tree } = world
  const node = picked(targetsOf(tree, step), intent.subject)
  const content = model.contentOf(tree, node)
  const owner = rule.ownerOf(tree, content)
  const actor = byAnyone ? picked(actors, by) : actors.find(({ name }) => name === owner)
  const to = picked(['everyone', ...actors.map(({ name }) => name)], intent.to)
  const args = { id: node.id, actor: to, level: intent.level }
  const call = () => workspace.as(actor.name).call('creative_share', args)

  const isToOwner = to === owner && intent.level !== 'inherit'
  const refusal = refusalAt(tree, actor, node, rule.ADMIN) ?? (isToOwner && 'conflict')
  if (refusal) return expectRefused(world, actor, call, [refusal])
  await call()
  world.tree = rule.withShare(tree, content.id, to, intent.level)
}

function refusalAt(tree, actor, node, needed) {
  if (!rule.mayRead(tree, actor, node)) return 'not_found'
  return rule.levelThrough(tree, actor, node) < needed ? 'forbidden' : undefined
}

async function playOperation(world, step, at) {
  const { workspace, actors, tree } = world
  const actor = picked(actors, step.by)
  // Mostly what the actor can read, or few operations would get as far as the finer rules.
  const named = targetsOf(tree, step).filter(
    (node) => at % 5 === 4 || rule.mayRead(tree, actor, node),
  )
  const [operation] = model.operationsOf(named, step.intent, at)
  if (!operation) return
  const call = () =>
    workspace.as(actor.name).call('creative_batch_service', { operations: [operation] })

  const { refusals } = rule.outcomeFor(world, actor, operation)
  if (refusals) return expectRefused(world, actor, call, refusals)
  world.tree = rule.outcomeFor(world, actor, operation, (await call()).results[0].id).tree
}

/** Every step is checked against the model, and then `check` gets the world, once per actor. */
function inAnyWorld(scripts, numRuns, check) {
  const property = fc.asyncProperty(members, scripts, async (team, script) => {
    const world = await newWorld(team)
    for (const [at, step] of script.entries()) {
      await (step.intent.action ? playOperation(world, step, at) : playShare(world, step))
    }
    for (const actor of world.actors) await check(world, actor, world.workspace.as(actor.name))
  })
  return fc.assert(property, { seed: 2, numRuns: times(numRuns) })
}

const codeOf = (call) =>
  call.then(
    () => undefined,
    ({ code }) => code,
  )
const idsOf = (nodes) => nodes.map(({ id }) => id)
const sortedIds = (nodes) => idsOf(nodes).sort((a, b) => a - b)

const PROBES = [
  [rule.READ, 'creative_retrieval_service', ({ id }) => ({ id, level: 1 })],
  [rule.READ, 'topic_list', ({ id }) => ({ creative_id: id })],
  [rule.FEEDBACK, 'topic_message_create', ({ id }) => ({ topic_id: id, content: 'Hello' })],
  [rule.WRITE, 'creative_update_service', ({ id }) => ({ id, tags: ['probed'] })],
  [rule.ADMIN, 'creative_share', ({ id }) => ({ id, actor: 'nobody', level: 'inherit' })],
]

test('who may read, post, edit and share is what the rule says', () =>
  inAnyWorld(mixed, 25, async ({ workspace, tree }, actor, caller) => {
    if (actor.name === 'owner')
      await workspace.call('actor_add', { name: 'nobody', kind: 'person' })
    for (const node of tree) {
      for (const [needed, name, argsOf] of PROBES) {
        expect(await codeOf(caller.call(name, argsOf(node))), `${String(name)} on ${node.id}`).toBe(
          refusalAt(tree, actor, node, needed),
        )
      }
    }
  }))

test('a move or a delete that gives anyone more access needs admin where it does', () =>
  inAnyWorld(reshuffles, 120, async ({ tree }, actor, caller) => {
    const args = { query: 'item', level: 1, format: 'json' }
    expect(idsOf((await caller.call('creative_retrieval_service', args)).creatives)).toEqual(
      sortedIds(tree.filter((node) => !node.inbox && rule.mayRead(tree, actor, node))),
    )
  }))

test('what an actor may not read shows in no listing, count, query or recent comment', () =>
  inAnyWorld(mixed, 30, async ({ workspace, tree }, actor, caller) => {
    const items = tree.filter((node) => !node.origin && !node.inbox)
    for (const node of actor.name === 'owner' ? items : []) {
      const author = workspace.as(rule.ownerOf(tree, node))
      await author.call('topic_message_create', {
        topic_id: node.id,
        content: `remark ${node.text}`,
      })
      await author.call('creative_update_service', { id: node.id, tags: ['marked'] })
    }

    const mayRead = (node) => node !== undefined && rule.mayRead(tree, actor, node)
    const shownUnder = (node) =>
      idsOf(model.childrenOf(tree, node.origin || node.id).filter(mayRead))
    const hasParent = (node) => mayRead(model.nodeOf(tree, node.parent))
    const tops = tree.filter((node) => !node.inbox && mayRead(node) && !hasParent(node))

    for (const filter of [{}, { query: 'item' }, { query: 'remark' }, { tags: ['marked'] }]) {
      const args = { ...filter, level: 2, include_comments: true, max_chars: 200_000 }
      const json = await caller.call('creative_retrieval_service', { ...args, format: 'json' })
      expectNoHiddenText(tree, actor, [json, await caller.call('creative_retrieval_service', args)])

      const isFiltered = Object.keys(filter).length > 0
      expect(sortedIds(json.creatives)).toEqual(
        sortedIds(isFiltered ? items.filter(mayRead) : tops),
      )
      for (const entry of json.creatives) {
        const node = model.nodeOf(tree, entry.id)
        expect([entry.parent_id, idsOf(entry.children), entry.children_count]).toEqual([
          hasParent(node) ? node.parent : null,
          shownUnder(node),
          shownUnder(node).length,
        ])
        expect(entry.progress).toBeCloseTo(model.progressOf(tree, node), 12)
      }
    }
  }))

test('an unreadable Creative is refused in the same words as one that does not exist', () =>
  inAnyWorld(mixed, 8, async ({ tree }, actor, caller) => {
    for (const [, name, argsOf] of PROBES) {
      const wordsFor = async (id) => {
        const { code, message, details } = await refusalOf(caller.call(name, argsOf({ id })))
        return JSON.stringify([code, message, details]).replaceAll(
          new RegExp(`\\b${id}\\b`, 'g'),
          'N',
        )
      }
      const missing = await wordsFor(MISSING)
      for (const node of tree.filter((one) => !rule.mayRead(tree, actor, one))) {
        expect(await wordsFor(node.id)).toBe(missing)
      }
    }
  }))
