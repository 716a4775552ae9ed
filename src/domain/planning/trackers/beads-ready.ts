import { groupBy, isoTime, isRecord, parseJson } from '../../core/index.js'
import { BLOCKED, type Withheld } from './item.js'
import { type Fields, lineOf, listOf, stateOf, timeOf } from './values.js'

// The rules by which `bd ready` offers an issue or withholds it.

const NO_WORK = ['gate', 'molecule', 'message', 'agent', 'role', 'rig', 'merge-request']
const TAKEN = ['in-progress', 'hooked']

export interface Edge {
  readonly type: string
  readonly id: string
  /** For `waits-for`: the first child to close opens the gate. */
  readonly isAnyChild: boolean
}

function edgesOf(issue: Fields): Edge[] {
  const parent = { type: 'parent-child', depends_on_id: issue.parent }
  return [parent, ...listOf(issue.dependencies)]
    .map((edge): Fields => (isRecord(edge) ? edge : { depends_on_id: edge }))
    .map(({ type, depends_on_id, id, metadata }) => {
      const settings = typeof metadata === 'string' ? parseJson(metadata) : metadata
      const isAnyChild = isRecord(settings) && settings.gate === 'any-children'
      return { type: lineOf(type) || 'blocks', id: lineOf(depends_on_id ?? id), isAnyChild }
    })
    .filter(({ id }) => id !== '')
}

export class BeadsReadiness {
  private readonly edges: ReadonlyMap<string, Edge[]>
  private readonly children: ReadonlyMap<string, { id: string }[]>
  /** For each parent, whether a child is open, and whether one is closed. */
  private readonly gates = new Map<string, { isWaiting: boolean; hasClosed: boolean }>()
  private readonly blocked = new Set<string>()

  constructor(
    private readonly issues: ReadonlyMap<string, Fields>,
    private readonly now: number,
  ) {
    const ids = [...issues.keys()]
    this.edges = new Map(Array.from(issues, ([id, issue]) => [id, edgesOf(issue)]))
    this.children = groupBy(
      ids.flatMap((id) => this.targets(id, 'parent-child').map((parent) => ({ id, parent }))),
      ({ parent }) => parent,
    )
    for (const [parent, children] of this.children) {
      this.gates.set(parent, {
        isWaiting: children.some(({ id }) => this.isOpen(id)),
        hasClosed: children.some(({ id }) => this.isClosed(id)),
      })
    }

    for (const id of ids)
      if (this.isOpen(id) && this.edgesFrom(id).some((edge) => this.stops(edge)))
        this.blocked.add(id)
    // A set's iterator also visits what is added meanwhile, so this reaches every level.
    for (const parent of this.blocked)
      for (const { id } of this.children.get(parent) ?? [])
        if (this.isOpen(id)) this.blocked.add(id)
  }

  edgesFrom(id: string): readonly Edge[] {
    return this.edges.get(id) ?? []
  }

  whyWithheld(id: string): Withheld | undefined {
    const hold = this.holdOf(id)
    if (hold) return { kind: TAKEN.includes(hold) ? 'taken' : 'held', reason: hold }
    if (!this.blocked.has(id)) return undefined

    const gate = this.edgesFrom(id).find((edge) => edge.type === 'waits-for' && this.stops(edge))
    return { kind: 'blocked', reason: gate ? `waiting for the children of ${gate.id}` : BLOCKED }
  }

  /** Whether a blocker says the same as the edge. A pinned issue neither waits nor is waited for. */
  isBlocker(waiter: string, edge: Edge): boolean {
    if (this.isPinned(waiter)) return false
    if (edge.type === 'waits-for') return !edge.isAnyChild && this.stops(edge)
    return isBlocking(edge) && !this.isPinned(edge.id)
  }

  /** Why the issue is withheld even when nothing blocks it. */
  private holdOf(id: string): string | undefined {
    const issue = this.issues.get(id) ?? {}
    const { state, stateTag } = stateOf(issue.status)
    if (state === 'done' || state === 'cancelled') return undefined

    const type = lineOf(issue.issue_type).toLowerCase()
    const condition = this.targets(id, 'conditional-blocks').find((other) => this.isOpen(other))
    const deferral = [id, ...this.targets(id, 'parent-child')].flatMap((other) => {
      const until = timeOf(this.issues.get(other)?.defer_until) ?? 0
      return until > this.now ? `deferred until ${isoTime(until).slice(0, 10)}` : []
    })

    if (isSet(issue.pinned)) return 'pinned'
    if (isSet(issue.ephemeral) || isSet(issue.wisp)) return 'ephemeral'
    if (NO_WORK.includes(type)) return `of the type ${type}`
    if (condition) return `to run only if ${condition} fails`
    return deferral[0] ?? stateTag
  }

  private stops(edge: Edge): boolean {
    if (edge.type !== 'waits-for') return isBlocking(edge) && this.isOpen(edge.id)
    const gate = this.gates.get(edge.id)
    return gate !== undefined && gate.isWaiting && !(edge.isAnyChild && gate.hasClosed)
  }

  private targets(id: string, type: string): string[] {
    return this.edgesFrom(id).flatMap((edge) => (edge.type === type ? edge.id : []))
  }

  private isOpen(id: string): boolean {
    return this.issues.has(id) && !this.isClosed(id) && !this.isPinned(id)
  }

  private isClosed(id: string): boolean {
    return ['done', 'cancelled'].includes(stateOf(this.issues.get(id)?.status).state)
  }

  private isPinned(id: string): boolean {
    return stateOf(this.issues.get(id)?.status).stateTag === 'pinned'
  }
}

function isBlocking({ type }: Edge): boolean {
  return type === 'blocks' || type === 'conditional-blocks'
}

function isSet(flag: unknown): boolean {
  return /^(?:true|1)$/i.test(lineOf(flag))
}
