import { groupBy, isRecord, parseJson, unique } from '../../core/index.js'
import { Findings } from '../import/findings.js'
import { BeadsReadiness } from './beads-ready.js'
import type { Comment, Item, Reference, Tracker, TrackerFile } from './item.js'
import {
  bodyOf,
  broken,
  type Fields,
  lineOf,
  listOf,
  priorityOf,
  stateOf,
  textOf,
  textsOf,
  timeOf,
  unmapped,
} from './values.js'

const PROSE = ['design', 'acceptance_criteria', 'notes']
const MAPPED = [
  'id',
  'title',
  'description',
  'status',
  'labels',
  'comments',
  'dependencies',
  'parent',
]
const DERIVED = ['_type', 'content_hash', 'dependency_count', 'dependent_count', 'comment_count']

export function readBeads({ path, content }: TrackerFile, now: number): Tracker {
  const findings = new Findings()
  const issues = new Map<string, Fields>()

  for (const [at, line] of content.split('\n').entries()) {
    if (line.trim() === '') continue
    const issue = parseJson(line)
    if (!isRecord(issue)) throw broken(path, at + 1, 'is not a whole JSON object')
    if ((issue._type ?? 'issue') !== 'issue') {
      findings.add('skipped', `line ${at + 1}`)
      continue
    }

    const id = lineOf(issue.id)
    if (id === '') throw broken(path, at + 1, 'has no id')
    // A merge can leave two versions of an issue.
    const other = issues.get(id)
    if (other) findings.add('repeated_id', `${id}, of which the newest is kept`)
    if (!other || updatedAt(issue) >= updatedAt(other)) issues.set(id, issue)
  }

  for (const [id, { status }] of issues) {
    if (status !== 'tombstone') continue
    findings.add('skipped', id)
    issues.delete(id)
  }

  const readiness = new BeadsReadiness(issues, now)
  const items = Array.from(issues, ([id, issue]) => itemOf(id, issue, readiness))
  // Oldest first, which is the order in which ready work is offered.
  items.sort((a, b) => (a.createdAt ?? 0) - (b.createdAt ?? 0))
  return { format: 'beads', items, findings }
}

function itemOf(id: string, issue: Fields, readiness: BeadsReadiness): Item {
  const edges = readiness.edgesFrom(id)
  const byType = groupBy(edges, (edge) => edge.type)
  const idsOf = (type: string) => byType.get(type)?.map((edge) => edge.id) ?? []
  const otherTypes = [...byType.keys()].filter((type) => !['parent-child', 'blocks'].includes(type))
  const parents = referencesTo(idsOf('parent-child'))
  const ties = groupBy(edges, (edge) => {
    if (edge.type === 'parent-child') return 'parent'
    return readiness.isBlocker(id, edge) ? 'blocker' : 'mention'
  })
  const tiesTo = (kind: 'blocker' | 'mention') =>
    referencesTo(ties.get(kind)?.map((edge) => edge.id) ?? [])
  const { state, stateTag } = stateOf(issue.status)

  const fields = {
    'Beads id': id,
    ...unmapped(issue, [...MAPPED, ...DERIVED]),
    parent: parents.map((parent) => parent.id),
    depends_on: idsOf('blocks'),
    related: otherTypes.flatMap((type) => idsOf(type).map((other) => `${other} (${type})`)),
  }
  return {
    key: id,
    id,
    title: lineOf(issue.title),
    body: bodyOf(issue.description, fields, PROSE),
    // A hold would stop the children too, which Beads goes on offering.
    state: state === 'held' ? 'open' : state,
    stateTag,
    withheld: readiness.whyWithheld(id),
    priority: priorityOf(issue.priority),
    labels: [
      ...textsOf(issue.labels),
      ...textsOf(issue.issue_type).filter((type) => type !== 'task'),
    ],
    assignees: textsOf(issue.assignee),
    createdAt: timeOf(issue.created_at),
    parents,
    blockers: tiesTo('blocker'),
    mentions: tiesTo('mention'),
    comments: listOf(issue.comments).map(commentOf),
  }
}

function commentOf(comment: unknown): Comment {
  if (!isRecord(comment)) return { author: '', text: textOf(comment) }
  const { author, text, body, content, created_at } = comment
  return {
    author: lineOf(author),
    text: textOf(text ?? body ?? content ?? comment),
    createdAt: timeOf(created_at),
  }
}

function referencesTo(ids: readonly string[]): Reference[] {
  return unique(ids).map((id) => ({ key: id, id }))
}

function updatedAt(issue: Fields): number {
  return timeOf(issue.updated_at) ?? 0
}
