import fc from 'fast-check'
import { expect, test } from 'vitest'
import { PleachError } from '../../src/composition/index.js'
import { allNodes, treeWorkspace } from '../support/creative-calls.js'
import { times } from '../support/fuzz-dice.js'
import { readyIds } from '../support/work-team.js'
import { intents, operationsOf, pick, picked, weighted } from './tree-model.js'

// These rules are checked on the answers alone, so they hold even where the models are wrong too.

const INTENTS = {
  ...intents,
  block: fc.record({ action: fc.constant('update'), subject: pick, blocker: pick }),
  undelete: fc.record({ action: fc.constant('undelete'), subject: pick }),
}
const WEIGHTS = {
  create: 9,
  link: 1,
  complete: 6,
  move: 2,
  archive: 1,
  note: 3,
  block: 2,
  delete: 1,
  undelete: 1,
}
const scripts = fc.array(weighted(INTENTS, WEIGHTS), { maxLength: 30, size: 'max' })

async function look(w) {
  const { creatives } = await w.json({ level: 100, max_chars: 200_000 })
  const nodes = [...new Map(allNodes(creatives).map((node) => [node.id, node])).values()]
  return { nodes, ready: await readyIds(w, { limit: 100 }) }
}

async function play(w, intent, label) {
  const { nodes } = await look(w)
  try {
    if (intent.action === 'undelete') {
      const gone = picked((await w.call('creative_trash')).creatives, intent.subject)
      return gone && (await w.call('creative_undelete', { id: gone.id }))
    }
    for (const operation of operationsOf(nodes, intent, label)) {
      const blocker = intent.blocker !== undefined && picked(nodes, intent.blocker)
      await w.batch({ ...operation, ...(blocker && { blocked_by: [blocker.id] }) })
    }
  } catch (error) {
    if (!(error instanceof PleachError) || !['conflict', 'invalid'].includes(error.code))
      throw error
  }
}

test('nothing reads done while work under it is ready', () =>
  fc.assert(
    fc.asyncProperty(scripts, async (script) => {
      const w = await treeWorkspace()
      for (const [label, intent] of script.entries()) {
        await play(w, intent, label)

        const { nodes, ready } = await look(w)
        const underDone = allNodes(nodes.filter(({ progress }) => progress === 1))
        expect(underDone.filter(({ id }) => ready.includes(id))).toEqual([])
      }
      expect((await w.call('doctor')).problems).toEqual([])
    }),
    { seed: 1, numRuns: times(40) },
  ))

const waysInto = (archive) => [
  { action: 'update', archived: true },
  { action: 'update', note: true },
  { action: 'update', parent_id: archive },
  { action: 'delete' },
  { action: 'delete', subtree: true },
]

test('putting finished work away reopens nothing', () =>
  fc.assert(
    fc.asyncProperty(
      scripts,
      fc.array(fc.tuple(pick, pick), { minLength: 6, maxLength: 6 }),
      async (script, tidying) => {
        const w = await treeWorkspace()
        for (const [label, intent] of script.entries()) await play(w, intent, label)
        const archive = await w.add('Archive')
        await w.update(archive, { archived: true })

        for (const [at, way] of tidying) {
          const before = await look(w)
          const done = before.nodes.filter(({ progress }) => progress === 1)
          if (done.length === 0) return
          await w.batch({ ...picked(waysInto(archive), way), id: picked(done, at).id })

          const { nodes, ready } = await look(w)
          const reopened = nodes.filter(
            ({ id, progress }) => progress < 1 && done.some((one) => one.id === id),
          )
          expect(reopened).toEqual([])
          expect(ready).toEqual(expect.arrayContaining(before.ready))
        }
      },
    ),
    { seed: 1, numRuns: times(60) },
  ))
