import type { NextStep } from '../../ports/index.js'
import {
  type AttentionItem,
  type AttentionKind,
  type AttentionPage,
  defineCommand,
  field,
  isoTime,
  oneLine,
  type Scope,
  shorten,
  step,
  WITH_OTHERS_APPROVALS,
  WITH_OTHERS_QUESTIONS,
} from '../core/index.js'
import { keyOf, readKey, requireKind } from './keys.js'

/** A kind is counted this far, so that a flood of failures slows no page down. */
const MOST_COUNTED = 100
const PAGE = { least: 1, usual: 20, most: 100 }
const TITLE_LENGTH = 200
const DETAIL_LENGTH = 500

export interface ListedItem extends Pick<
  AttentionItem,
  'title' | 'detail' | 'choices' | 'about' | 'next'
> {
  readonly key: string
  readonly kind: string
  readonly since?: string
  readonly dismissible?: true
}

export interface KindCount {
  readonly kind: string
  readonly heading: string
  readonly count: number
  /** There are more than were counted. */
  readonly more?: true
}

export interface AttentionList {
  /** The sum of the counts of `kinds`. */
  readonly count: number
  /** Those of which any wait. */
  readonly kinds: readonly KindCount[]
  readonly items: readonly ListedItem[]
  readonly next?: readonly NextStep[]
}

export const listCommand = (all: readonly AttentionKind[]) =>
  defineCommand({
    name: 'attention_list',
    description:
      'List and count what waits for you: decisions that are yours to make, and notices of what went wrong. Each kind is oldest first.',
    group: 'tree',
    reach: 'unlisted',
    grows: [WITH_OTHERS_APPROVALS, WITH_OTHERS_QUESTIONS],
    input: () => ({
      kind: field.line('Only of this kind').optional(),
      limit: field.ranged('Items to list', PAGE),
      after: field.line('Go on after the item with this key').optional(),
    }),
    kind: 'read',
    async run(input, scope): Promise<AttentionList> {
      const wanted = input.kind === undefined ? all : [requireKind(all, input.kind)]
      const start = input.after === undefined ? undefined : readKey(wanted, input.after)
      const startAt = start ? wanted.indexOf(start.kind) : 0

      const firsts = await Promise.all(
        wanted.map((kind) => itemsOf(scope, kind, { after: 0, limit: MOST_COUNTED + 1 })),
      )

      const kinds: KindCount[] = []
      const found: ListedItem[] = []
      for (const [index, kind] of wanted.entries()) {
        const first = firsts[index] ?? []
        if (first.length === 0) continue

        kinds.push(countOf(kind, first.length))
        if (index < startAt || found.length > input.limit) continue

        const items =
          kind === start?.kind
            ? await itemsOf(scope, kind, { after: start.id, limit: input.limit + 1 })
            : first
        found.push(...items.slice(0, input.limit + 1).map((item) => listed(kind, item)))
      }

      const items = found.slice(0, input.limit)
      const more = step('There are more', 'attention_list', { ...input, after: items.at(-1)?.key })
      return {
        count: kinds.reduce((sum, { count }) => sum + count, 0),
        kinds,
        items,
        ...(found.length > items.length && { next: [more] }),
      }
    },
    render: attentionText,
  })

/** A run that acts for several actors gets nothing, since what waits is one actor's own business. */
export async function itemsOf(
  scope: Scope,
  kind: AttentionKind,
  page: AttentionPage,
): Promise<readonly AttentionItem[]> {
  return scope.actor.limitedBy?.length ? [] : kind.find(scope, page)
}

function countOf({ kind, heading }: AttentionKind, found: number): KindCount {
  return {
    kind,
    heading,
    count: Math.min(found, MOST_COUNTED),
    ...(found > MOST_COUNTED && { more: true }),
  }
}

function listed(kind: AttentionKind, item: AttentionItem): ListedItem {
  const { id, title, detail, choices, since, about, next } = item
  return {
    key: keyOf(kind, id),
    kind: kind.kind,
    title: shorten(oneLine(title), TITLE_LENGTH),
    ...(detail && { detail: shorten(detail, DETAIL_LENGTH) }),
    ...(choices && { choices }),
    ...(since && { since: isoTime(since) }),
    ...(about && { about }),
    ...('dismiss' in kind && { dismissible: true }),
    ...(next && { next }),
  }
}

export function attentionText({ kinds, items }: AttentionList): string {
  const sections = kinds.flatMap(({ kind, heading, count, more }) => {
    const lines = items.filter((item) => item.kind === kind).map(itemLine)
    return [`${heading}: ${count}${more ? '+' : ''}`, ...lines]
  })
  return sections.join('\n') || 'Nothing waits for you.'
}

function itemLine({ key, title, detail, choices }: ListedItem): string {
  const offered = choices && `Choices: ${choices.join(' | ')}`
  return `  ${[`[${key}]`, title, detail && oneLine(detail), offered].filter(Boolean).join(' ')}`
}
