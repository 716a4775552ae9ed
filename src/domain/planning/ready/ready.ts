import type { NextStep } from '../../../ports/index.js'
import { loadOwnAccess } from '../../access/index.js'
import {
  budgetTooSmall,
  damagedCursor,
  defineCommand,
  field,
  listText,
  fittingItems,
  type InputOf,
  type Level,
  LIMITS,
  type Scope,
  seal,
  shorten,
  step,
  toJson,
  unseal,
  type WriteScope,
} from '../../core/index.js'
import {
  claim,
  type Creative,
  creatives as creativesTable,
  descriptions,
  isOnlyTitle,
  type ReadyFilter,
  readyTasks,
  requireCreative,
  saveTree,
  WorkingSet,
} from '../../tree/index.js'
import { describeReady, readyLine, type ReadyTask } from './ready-task.js'

/** What an answer takes beside its tasks, at most. */
const FRAME_COST = 600
const DESCRIPTION_WITH_CLAIM = 4000

export interface ClaimedTask extends ReadyTask {
  readonly assignee: string
  readonly description: string
  /** The length of the whole description, when only its start is given. */
  readonly description_length?: number
}

export interface Ready {
  /** With `claim`, the one that was taken. */
  readonly creatives: readonly ReadyTask[]
  /** With `claim`: null when nothing was ready. */
  readonly claimed?: ClaimedTask | null
  readonly has_more: boolean
  readonly next_cursor?: string
  readonly next?: readonly NextStep[]
}

const input = () => ({
  under: field.id('Only in this subtree').optional(),
  tags: field.nameList('Only those with any of these tags: "bug,ui"', LIMITS.tags).optional(),
  limit: field.pageRows('Tasks to list'),
  claim: field.flag('Take the first; nobody else gets it').default(false),
  max_chars: field.maxChars(),
  cursor: field.cursor(),
})

type Input = InputOf<ReturnType<typeof input>>

export const readyCommand = defineCommand({
  name: 'creative_ready',
  description:
    'List the free tasks: open, unassigned leaves, not blocked or on hold, by priority and then age. ' +
    'A claim lapses if you write nothing for two hours (by default), unless it is held.',
  group: 'tree',
  grows: [
    {
      with: 'target',
      given: ['tags'],
      why: 'It passes over the tasks of a large subtree or share that lack the tags.',
    },
  ],
  input,
  kind: 'write',
  asRead: (args) => (args.claim ? undefined : (scope) => list(args, scope)),
  run: (args, scope): Promise<Ready> => (args.claim ? claimFirst(args, scope) : list(args, scope)),
  render({ creatives, claimed }) {
    if (claimed) return `Claimed ${readyLine(claimed)}`
    return creatives.map(readyLine).join('\n') || 'Nothing is ready.'
  },
})

async function list(args: Input, scope: Scope): Promise<Ready> {
  const { limit } = args
  const found = await describeReady(
    scope,
    await readyTasks(scope, await filterOf(args, scope, 'read'), limit + 1),
  )
  const { under } = args
  const tags = args.tags && listText(args.tags)
  const frame = FRAME_COST + 2 * toJson(tags ?? '').length

  const creatives = fittingItems(found.slice(0, limit), args.max_chars - frame)
  const last = creatives.at(-1)
  if (!last && found.length > 0) throw budgetTooSmall(frame + toJson(found[0]).length + 1)
  if (!last) return { creatives, has_more: false }

  const next = [step('Take the first', 'creative_ready', { under, tags, claim: true })]
  if (creatives.length === found.length) return { creatives, has_more: false, next }

  const cursor = seal(`${last.priority}.${last.id}`)
  return {
    creatives,
    has_more: true,
    next_cursor: cursor,
    next: [...next, step('See more', 'creative_ready', { under, tags, limit, cursor })],
  }
}

/**
 * A claim that has lost to another is run again while others wait for it. So it reads little that
 * depends on which task comes first, and a store can fetch the rest at once.
 */
async function claimFirst(args: Input, scope: WriteScope): Promise<Ready> {
  const filter: ReadyFilter = {
    ...(await filterOf(args, scope, 'write')),
    onLikely: (task) => prefetchAnswer(scope, task),
    load: loadOwnAccess,
  }
  const found = await readyTasks(scope, filter, 2)
  const [first] = found
  const [task] = await describeReady(scope, found.slice(0, 1), loadOwnAccess)
  if (!first || !task) {
    const why = 'Nothing is free: see what is done, taken, blocked or on hold'
    const next = [step(why, 'creative_retrieval_service', { id: args.under })]
    return { creatives: [], claimed: null, has_more: false, next }
  }

  const { id } = task
  const text = isOnlyTitle(first.node)
    ? task.title
    : (await descriptions.getKnown(scope.tx, id)).text
  const answer = (description: string): Ready => ({
    creatives: [task],
    claimed: {
      ...task,
      assignee: scope.actor.name,
      description,
      ...(description !== text && { description_length: text.length }),
    },
    has_more: found.length > 1,
    next: [
      step('Read it, with its notes and messages', 'creative_retrieval_service', {
        id,
        include_comments: true,
      }),
      step('When it is done', 'creative_update_service', { id, progress: 1 }),
    ],
  })
  const fitting = [shorten(text, DESCRIPTION_WITH_CLAIM), task.title]
    .map(answer)
    .find((one) => toJson(one).length < args.max_chars)
  if (!fitting) throw budgetTooSmall(toJson(answer(task.title)).length + 1)

  const set = new WorkingSet(scope)
  await claim(scope, set.revise(first.node))
  await saveTree(set)
  return fitting
}

function prefetchAnswer({ tx }: Scope, task: Creative): void {
  const { id, parent_id } = task
  if (!isOnlyTitle(task)) descriptions.prefetch(tx, { index: 'id', equal: [id] })
  if (parent_id !== 0) creativesTable.prefetch(tx, { index: 'id', equal: [parent_id] })
}

async function filterOf(
  { under, tags, cursor }: Input,
  scope: Scope,
  level: Level,
): Promise<ReadyFilter> {
  const [, priority, id] = /^(\d)\.(\d{1,15})$/.exec(unseal(cursor ?? '') ?? '') ?? []
  if (cursor !== undefined && id === undefined) throw damagedCursor()
  return {
    under: under === undefined ? undefined : await requireCreative(scope, under, 'read'),
    tags,
    level,
    after: cursor === undefined ? undefined : { priority: Number(priority), id: Number(id) },
  }
}
