import type { Module } from '../modules/module.js'
import { isRecord } from '../text/json.js'
import { quoted } from '../text/words.js'
import type { HostModule } from './host-module.js'
import { HOST_PREFIX } from './host-table.js'
import { isName, NAME_RULE } from './table-fault.js'

/** That of `log.pruned` and its like, which no module makes. */
const LOG_SUBJECT = 'log'

/** Why a module's events would be lost or misread, and the way out. */
export function eventsFault(
  { tables = [], events = [] }: HostModule,
  builtIn: readonly Module[],
): string | undefined {
  if (!events.every((kind: unknown): boolean => isRecord(kind) && isRecord(kind.table)))
    return 'events takes a list of what defineEvents gives'

  const taken = builtIn.flatMap((module) => module.events ?? []).map(({ subject }) => subject)
  for (const [at, { subject, table, placedBy = [], fields = {} }] of events.entries()) {
    if (!isName(subject))
      return `${quoted(String(subject))} cannot be the subject of events. ${NAME_RULE}`
    if (subject === LOG_SUBJECT || taken.includes(subject))
      return `the subject ${subject} is one of pleach's own. Choose another, such as ${HOST_PREFIX}${subject}`
    if (!tables.some(({ schema }) => schema.name === table.name))
      return `the ${subject} events are of ${table.name}, which is not among the module's tables. List the table, or move the events to its module`
    if (events.findIndex((kind) => kind.table.name === table.name) !== at)
      return `the events of ${table.name} are defined twice. Keep one, and tell changes apart with verb`

    const noId = placedBy.find((column) => table.columns[column] !== 'integer')
    if (noId !== undefined)
      return `the ${subject} events take their Creative from ${quoted(noId)}, which is no integer column of ${table.name}. Name the column with its id`
    const unknown = Object.keys(fields).find((column) => !Object.hasOwn(table.columns, column))
    if (unknown !== undefined)
      return `the ${subject} events ignore ${quoted(unknown)}, which is no column of ${table.name}. Correct it or leave it out`
  }
  return undefined
}
