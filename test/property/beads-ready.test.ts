import fc from 'fast-check'
import { expect, test } from 'vitest'
import { treeWorkspace } from '../support/creative-calls.js'
import { times } from '../support/fuzz-dice.js'
import { dump } from '../support/workspace.js'

const NO_WORK = ['gate', 'molecule', 'message', 'agent', 'role', 'rig', 'merge-request']
const STATUSES = ['in_progress', 'blocked', 'deferred', 'pinned', 'hooked', 'custom']
const mostly = (usual, ...rare) =>
  fc.oneof({ arbitrary: fc.constant(usual), weight: 5 }, fc.constantFrom(...rare))

const issue = fc.record({
  status: fc.oneof(mostly('open', ...STATUSES), mostly('open', 'closed'), fc.constant('closed')),
  issue_type: mostly('task', 'bug', ...NO_WORK),
  pinned: mostly(false, true, false),
  ephemeral: mostly(false, true, false),
  defer_until: mostly(undefined, '2001-01-01T00:00:00Z', '2999-01-01T00:00:00Z'),
  edges: fc.array(
    fc.record({
      to: fc.nat(),
      type: fc.constantFrom('parent-child', 'blocks', 'waits-for', 'conditional-blocks', 'related'),
      metadata: mostly(undefined, '{"gate":"any-children"}'),
    }),
    { maxLength: 2 },
  ),
})

/** What `bd ready` lists. */
function offered(issues) {
  const byId = (id) => issues.find((one) => one.id === id)
  const isLive = ({ status }) => status !== 'closed' && status !== 'pinned'
  const parentsOf = (one) =>
    one.dependencies.filter((e) => e.type === 'parent-child').map((e) => byId(e.depends_on_id))
  const stops = ({ type, depends_on_id, metadata }) => {
    const target = byId(depends_on_id)
    const children = issues.filter((one) => parentsOf(one).includes(target))
    if (type === 'parent-child') return isBlocked(target)
    if (type !== 'waits-for') return type.endsWith('blocks') && isLive(target)
    return children.some(isLive) && !(metadata && children.some((c) => c.status === 'closed'))
  }
  const isBlocked = (one) => isLive(one) && one.dependencies.some(stops)
  return issues.filter(
    (one) =>
      one.status === 'open' &&
      !one.pinned &&
      !one.ephemeral &&
      !NO_WORK.includes(one.issue_type) &&
      !isBlocked(one) &&
      ![one, ...parentsOf(one)].some(({ defer_until }) => defer_until > '2900'),
  )
}

test('a task from Beads is ready exactly when Beads offers it', async () => {
  const property = fc.asyncProperty(
    fc.array(issue, { minLength: 1, maxLength: 7 }),
    async (all) => {
      const issues = all.map(({ edges, ...fields }, at) => ({
        ...fields,
        id: `b-${at}`,
        title: `b-${at}`,
        // Beads refuses a cycle of parents, so a parent is an earlier issue.
        dependencies: edges
          .filter(({ type }) => type !== 'parent-child' || at > 0)
          .map(({ to, ...edge }) => ({
            ...edge,
            depends_on_id: `b-${to % (edge.type === 'parent-child' ? at : all.length)}`,
          })),
      }))
      // Here a blocker stops a whole subtree; in Beads a closed or pinned issue shields its children.
      const parentIds = (one) =>
        one.dependencies.flatMap((e) => (e.type === 'parent-child' ? e.depends_on_id : []))
      const isInside = (one) =>
        parentIds(one).length > 0 && issues.some((other) => parentIds(other).includes(one.id))
      fc.pre(!issues.some((one) => isInside(one) && ['closed', 'pinned'].includes(one.status)))

      const w = await treeWorkspace()
      const content = issues.map((one) => JSON.stringify(one)).join('\n')
      await w.call('tracker_import', { files: [{ path: 'issues.jsonl', content }], parent_id: 0 })

      const rows = (await dump(w.store)).creatives
      const idOf = (row) => row.title.replace('Finish: ', '')
      const leaves = new Set(rows.filter((row) => row.children === 0).map(idOf))
      const ready = rows.filter((row) => row.state === 'workable').map(idOf)
      const expected = offered(issues).flatMap(({ id }) => (leaves.has(id) ? id : []))
      expect(ready.sort()).toEqual(expected.sort())
    },
  )
  await fc.assert(property, { seed: 5, numRuns: times(300) })
})
