import {
  Archive,
  Circle,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CirclePause,
  CircleSlash,
  Link2,
  type LucideIcon,
  MessageSquare,
  StickyNote,
} from 'lucide-preact'
import type { VNode } from 'preact'
import { allows } from '../../../../domain/access/index.js'
import { counted } from '../../../../domain/core/index.js'
import type { CreativeRow, Standing } from '../../../../domain/planning/index.js'
import { percent } from '../../../../domain/tree/index.js'
import { useViewer } from '../api/viewer.js'
import { StagePill } from '../attempts/stage.js'
import type { Options } from '../parts/form.js'
import { Pill, type Tone, Who } from '../parts/labels.js'
import { Title } from '../parts/markdown.js'
import { linkTo, linkWith } from '../route.js'

export const STATES: Readonly<Record<Standing, { name: string; Icon: LucideIcon; tone: Tone }>> = {
  ready: { name: 'Ready', Icon: Circle, tone: 'plain' },
  active: { name: 'In progress', Icon: CircleDot, tone: 'blue' },
  blocked: { name: 'Blocked', Icon: CircleSlash, tone: 'red' },
  held: { name: 'On hold', Icon: CirclePause, tone: 'amber' },
  done: { name: 'Done', Icon: CircleCheck, tone: 'green' },
  group: { name: 'Open', Icon: CircleDashed, tone: 'plain' },
  note: { name: 'Note', Icon: StickyNote, tone: 'plain' },
  archived: { name: 'Archived', Icon: Archive, tone: 'plain' },
}

export const PRIORITIES: Options = ['Urgent', 'High', 'Normal', 'Low', 'Some day'].map(
  (name, at) => [String(at), `P${at} ${name}`],
)

const USUAL_PRIORITY = 2
const TAGS_SHOWN = 2

export function mayEdit(row: CreativeRow): boolean {
  return allows(row.access, 'write')
}

/** No share reaches the top level, and an operator has no more there than their own access. */
export function useMayAddAtTop(): boolean {
  const { actor, scope } = useViewer()
  return scope === 'full' && allows(actor.access, 'write')
}

export function StateIcon({ state }: { state: Standing }): VNode {
  const { name, Icon, tone } = STATES[state]
  return (
    <span class={`state ${tone}`} role="img" aria-label={name} title={name}>
      <Icon size={17} />
    </span>
  )
}

export function Progress({ row }: { row: CreativeRow }): VNode {
  const value = percent(row.progress)
  return (
    <span class="progress">
      <progress max={100} value={value} aria-label="Progress" />
      <span aria-hidden="true">{value}%</span>
    </span>
  )
}

/** What is worth a glance beside a title. */
export function Marks({ row }: { row: CreativeRow }): VNode {
  const { tags, open_blockers = [], message_count, unread_count } = row
  const isOpen = row.state !== 'done'
  const talk = unread_count > 0 ? `${unread_count} unread` : counted(message_count, 'message')
  return (
    <span class="marks">
      {row.origin_id !== null && (
        <Pill>
          <Link2 size={12} /> link
        </Pill>
      )}
      {tags.slice(0, TAGS_SHOWN).map((tag) => (
        <span key={tag} class="tag">
          {tag}
        </span>
      ))}
      {tags.length > TAGS_SHOWN && (
        <span class="tag" title={tags.join(', ')}>
          +{tags.length - TAGS_SHOWN}
        </span>
      )}
      {isOpen && row.open_questions && <Pill tone="amber">Waits for an answer</Pill>}
      {row.attempt && row.attempt !== 'asking' && <StagePill stage={row.attempt} />}
      {isOpen && row.hold && (
        <Pill tone="amber" title={row.hold}>
          on hold
        </Pill>
      )}
      {isOpen && open_blockers.length > 0 && (
        <Pill tone="red">
          waits for{' '}
          {open_blockers.length > 2
            ? `${open_blockers.length} others`
            : open_blockers.map((id) => `#${id}`).join(', ')}
        </Pill>
      )}
      {isOpen && row.priority !== USUAL_PRIORITY && (
        <Pill tone={row.priority < USUAL_PRIORITY ? 'amber' : 'plain'}>P{row.priority}</Pill>
      )}
      {message_count > 0 && (
        <a
          class={unread_count > 0 ? 'talk unread' : 'talk'}
          href={linkTo('topics', row.origin_id ?? row.id)}
          aria-label={talk}
          title={talk}
        >
          <MessageSquare size={14} />
          {unread_count || message_count}
        </a>
      )}
      {row.assignee && <Who name={row.assignee} />}
    </span>
  )
}

/** A Creative that is named from elsewhere. It opens in the panel. */
export function Mention({ row }: { row: CreativeRow }): VNode {
  return (
    <a class="named" href={linkWith({ open: row.id })}>
      <StateIcon state={row.state} />
      <span class="clipped">
        <Title text={row.title} />
      </span>
      <span class="id">#{row.id}</span>
    </a>
  )
}
