import fc from 'fast-check'
import { awkwardText, markdownPlan } from '../arbitraries.js'

/** The nth thing of its kind that the sequence has made, counting round. */
export interface SymbolicId {
  readonly symbol: 'creative' | 'trashed' | 'topic' | 'message' | 'approval'
  readonly nth: number
}

export interface SymbolicCall {
  readonly actor: string
  readonly name: string
  /** A `SymbolicId` may stand wherever an id would. */
  readonly args: Readonly<Record<string, unknown>>
}

type Shape = Record<string, fc.Arbitrary<unknown>>

const symbolic = (symbol: SymbolicId['symbol']) =>
  fc.nat(11).map((nth): SymbolicId => ({ symbol, nth }))

const CAST: readonly SymbolicCall[] = [
  { actor: 'owner', name: 'actor_add', args: { name: 'builder', kind: 'agent', access: 'write' } },
  { actor: 'owner', name: 'actor_add', args: { name: 'guest', kind: 'person', access: 'read' } },
  { actor: 'owner', name: 'creative_create_service', args: { description: 'Plan' } },
]

/**
 * Calls for `runCommands` on a new workspace: the tree, topics, claims, search and approvals, by
 * the owner, an agent and a reader, whom the first calls add. Some are refused.
 */
export function commandSequence({ maxLength = 40 } = {}): fc.Arbitrary<SymbolicCall[]> {
  return fc.array(anyCall(), { maxLength, size: 'max' }).map((calls) => [...CAST, ...calls])
}

function anyCall(): fc.Arbitrary<SymbolicCall> {
  const actor = fc.constantFrom('owner', 'owner', 'owner', 'builder', 'builder', 'guest')
  const call = (weight: number, name: string, needed: Shape, optional: Shape = {}) => ({
    weight,
    arbitrary: fc.record(
      {
        actor,
        name: fc.constant(name),
        args: fc.record(
          { ...needed, ...optional },
          { requiredKeys: Object.keys(needed), noNullPrototype: true },
        ),
      },
      { noNullPrototype: true },
    ),
  })

  const id = symbolic('creative')
  // A Creative's Main topic has its id.
  const topic_id = fc.oneof(id, id, symbolic('topic'))
  const message = symbolic('message')
  const text = awkwardText()
  const yes = fc.constant(true)
  const format = fc.constant('json')
  const tags = fc.constantFrom('bug', 'bug,ui', 'é')
  const query = fc.constantFrom('plan', 'GRÖSSE', 'é', '계획', '%', '😀', 'ship plan')
  const some = <T>(one: fc.Arbitrary<T>) => fc.array(one, { minLength: 1, maxLength: 2 })
  const operation = fc.oneof(
    fc.record({ action: fc.constant('create'), parent_id: id, description: text }),
    fc.record({ action: fc.constant('delete'), id }),
  )
  const update = (change: Shape) => call(1, 'creative_update_service', { id, ...change })

  return fc.oneof(
    call(6, 'creative_create_service', { description: text }, { parent_id: id, tags }),
    update({ description: text, priority: fc.nat(4) }),
    update({ progress: fc.constant(1) }),
    update({ parent_id: id }),
    update({ blocked_by: some(id) }),
    update({ archived: fc.boolean() }),
    update({ assignee: fc.constantFrom('me', 'none', 'builder') }),
    call(3, 'creative_batch_service', { operations: some(operation) }),
    call(2, 'creative_import_service', { parent_id: id, markdown: markdownPlan() }),
    call(1, 'creative_undelete', { id: symbolic('trashed') }),
    call(1, 'creative_share', { id, actor, level: fc.constantFrom('read', 'write') }),
    call(2, 'creative_retrieval_service', { format }, { id, query }),
    call(2, 'creative_ready', {}, { claim: yes, under: id }),
    call(3, 'approval_approve', { id: symbolic('approval') }),
    call(2, 'topic_create', { creative_id: id, name: text }),
    call(2, 'topic_move', { topic_id: symbolic('topic'), creative_id: id }),
    call(1, 'topic_list', { creative_id: id }),
    call(4, 'topic_message_create', { topic_id, content: text }),
    call(1, 'message_post', { topic_id, content: text, to: actor }),
    call(1, 'message_edit', { id: message, content: text }),
    call(1, 'message_delete', { id: message }),
    call(1, 'topic_mark_read', { topic_id }),
    call(3, 'topic_messages', { topic_ids: some(topic_id), format }),
    call(3, 'search', { query }),
  )
}
