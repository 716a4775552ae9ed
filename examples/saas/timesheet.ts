import {
  column,
  defineCommand,
  defineEvents,
  defineModule,
  defineTable,
  requireAccess,
} from 'pleach'
import * as z from 'zod'

const entries = defineTable('time_entries', {
  columns: { creative_id: column.belongsTo('creative'), minutes: column.integer },
  indexes: { creative: ['creative_id'] },
})

const logTime = defineCommand({
  name: 'time_log',
  description: 'Log time on a task, and give its total in minutes.',
  input: { id: z.int(), minutes: z.int().min(1).max(1440) },
  kind: 'write',
  async run({ id, minutes }, scope) {
    const creative_id = await requireAccess(scope, { creative_id: id }, 'write')
    await entries.insertOne(scope.tx, { creative_id, minutes })

    const rows = await entries.find(scope.tx, { index: 'creative', equal: [creative_id] })
    return { total: rows.reduce((sum, row) => sum + row.minutes, 0) }
  },
})

/** Its table is in each tenant's workspace, and so in that tenant's backups and purges. */
export const timesheet = defineModule({
  name: 'timesheet',
  tables: [entries],
  commands: [logTime],
  events: [defineEvents(entries, { subject: 'time_entry', creative: 'creative_id' })],
})
