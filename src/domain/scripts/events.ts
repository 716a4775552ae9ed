import { allows } from '../access/index.js'
import { eventKind, knownTo } from '../core/index.js'
import { entities, entityVersions } from './definitions/entities.js'
import { files } from './files/files.js'
import { runs } from './runs/run-table.js'
import { maySee, runDocuments } from './runs/runs.js'

const readers = knownTo((actor) => allows(actor.access, 'read'))

export const entityEvents = eventKind(entities, {
  subject: 'entity',
  fields: { sealed: 'credential', version_id: null, event: null, hook: null, due_at: null },
  records: { content: [entityVersions, 'entity_id'] },
  ...readers,
})

export const fileEvents = eventKind(files, {
  subject: 'file',
  // A file exists once its last chunk has come.
  verb({ action, cells, before }) {
    if (action === 'deleted') return before?.whole ? undefined : null
    return cells.whole ? 'written' : null
  },
  ...readers,
})

/** A run's steps are in its journal. Its events tell when it starts, asks, ends, or is erased. */
export const runEvents = eventKind(runs, {
  subject: 'run',
  fields: {
    steps: null,
    allowed_steps: null,
    wait: null,
    pending: null,
    holder: null,
    due_at: null,
    last_answer: null,
    watched_until: null,
    version_id: null,
  },
  parts: { data: runDocuments },
  locate: (rows) => rows.map(({ id, starter_id }) => ({ id, starter_id })),
  see: ({ actor }, all) => all.filter((run) => maySee(actor, run)),
})
