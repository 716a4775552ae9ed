import * as z from 'zod'
import {
  defineCommand,
  type EventKind,
  eventLog,
  field,
  pendingEvents,
  type WorkspaceEvent,
} from '../core/index.js'
import { type EventPage, readPage } from './page.js'

const PAGE_EVENTS = { least: 1, usual: 100, most: 1000 }

export const listEvents = (kinds: () => readonly EventKind[]) =>
  defineCommand({
    name: 'event_list',
    description:
      'List what has changed, oldest first: who did what to which ids. Pass next_after as after to go on.',
    reach: 'unlisted',
    input: () => ({
      after: z
        .int()
        .min(0)
        .optional()
        .describe('The seq of the last event that you have; 0 for the start. Unless given, now'),
      limit: field.ranged('Events to list', PAGE_EVENTS),
      under: field.id('Only about this Creative, what is under it, and their topics').optional(),
      wait: field.wait('Seconds to wait for an event').optional(),
      max_chars: field.maxChars(),
    }),
    kind: 'outside',
    readOnly: true,
    async run({ wait = 0, ...request }, outside): Promise<EventPage> {
      let last: EventPage | undefined
      const look = async (): Promise<EventPage> => {
        await outside.numberEvents?.()
        const after = last?.next_after ?? request.after
        return outside.read((scope) => readPage(scope, kinds(), { ...request, after }))
      }

      const tables = [pendingEvents.schema.name, eventLog.schema.name]
      await outside.waitFor({ tables, seconds: wait }, async () => {
        const page = await look()
        const isNews = page.events.length > 0
        // What came during the wait is not for a caller whose login has ended in it.
        if (last && isNews && (await outside.options.isSignedIn?.()) === false) return true
        last = page
        return isNews || page.has_more || undefined
      })
      return last ?? look()
    },
    render: ({ events, next_after, has_more }) =>
      [
        ...events.map(eventLine),
        `${has_more ? 'More' : events.length > 0 ? 'Later ones' : 'No events. Later ones'}: --after ${next_after}`,
      ].join('\n'),
  })

function eventLine({ seq, at, actor, type, ids, fields }: WorkspaceEvent): string {
  const parts = [
    `[${seq}]`,
    at,
    type,
    ids.join(','),
    fields.length > 0 && `(${fields.join(', ')})`,
    actor !== null && `by ${actor}`,
  ]
  return parts.filter(Boolean).join(' ')
}
