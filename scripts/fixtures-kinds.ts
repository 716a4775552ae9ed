import { STATUSES } from '../src/domain/approvals/approvals.js'
import { TURN_STATES } from '../src/domain/dispatch/queue/turns.js'
import { KINDS } from '../src/domain/scripts/definitions/entities.js'
import { NOTICE, PRIVATE, PROMPT, PUBLIC } from '../src/domain/topics/messages.js'
import { SCHEMA } from '../src/domain/workspace/catalog.js'
import type { Row } from '../src/ports/index.js'

const LEVELS = ['no_access', 'read', 'feedback', 'write', 'admin']
const WAITS = ['nothing', 'continue', 'sleep', 'approval', 'answer', 'answered', 'sent', 'lost']

/** By table and column, the values that tell one kind of record from another. */
const RECORD_KINDS: Record<string, Record<string, readonly unknown[]>> = {
  actors: { kind: ['person', 'agent'], has_rule: [true, false] },
  approvals: { status: STATUSES },
  creative_events: { action: ['updated', 'deleted', 'undeleted'] },
  creatives: {
    state: ['workable', 'waiting', 'closed'],
    note: [true],
    archived: [true],
    claimed: [true],
  },
  entities: {
    kind: KINDS,
    event: ['cron', 'webhook', 'message 0', 'completed'],
    removed: [true],
  },
  files: { whole: [true, false] },
  messages: { kind: [PUBLIC, NOTICE, PROMPT, PRIVATE] },
  run_steps: { ok: [true, false] },
  runs: {
    status: ['running', 'paused', 'waiting', 'succeeded', 'failed', 'aborted'],
    wait: WAITS,
  },
  shares: { level: LEVELS },
  skill_versions: { state: ['draft', 'evaluated', 'staged', 'active', 'archived', 'rejected'] },
  tasks: { state: TURN_STATES, restored: [true] },
  tokens: { scope: ['read', 'full', 'setup'], holder: ['', 'link', 'browser'] },
  topics: { role: ['main', 'system', 'ordinary'], archived: [true], agent_locked: [true] },
}

/** Each table of the schema that has no row, and each kind of record that is not there. */
export function missingRecords(rows: Record<string, readonly Row[] | undefined>): string[] {
  // Only a host's modules put rows in `modules`.
  const tables = SCHEMA.tables
    .map(({ name }) => name)
    .filter((name) => name !== 'modules' && !rows[name]?.length)
  const kinds = Object.entries(RECORD_KINDS).flatMap(([table, columns]) =>
    Object.entries(columns).flatMap(([column, values]) =>
      values
        .filter((value) => !rows[table]?.some((row) => kindOf(row, column) === value))
        .map((value) => `${table} with ${column} ${JSON.stringify(value)}`),
    ),
  )
  return [...tables, ...kinds]
}

function kindOf(row: Row, column: string): unknown {
  return column === 'wait' ? JSON.parse(String(row.wait)).for : row[column]
}
