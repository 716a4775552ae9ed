import type { Pool } from 'pg'
import type { Workspace } from 'pleach'
import { readTask } from './read-task.js'

/** Among the 50 best matches. The index knows nothing of access, so each is read as the caller. */
export async function search(
  pool: Pool,
  tenant: string,
  caller: Workspace,
  query: string,
): Promise<{ id: number; title: string }[]> {
  const { rows } = await pool.query<{ task_id: string }>(
    `SELECT task_id FROM search_entries, websearch_to_tsquery('english', $2) AS query
     WHERE tenant = $1 AND words @@ query
     ORDER BY ts_rank(words, query) DESC, task_id LIMIT 50`,
    [tenant, query],
  )

  const found = []
  for (const { task_id } of rows) {
    const task = await readTask(caller, Number(task_id))
    if (task) found.push({ id: task.id, title: task.title })
  }
  return found
}
