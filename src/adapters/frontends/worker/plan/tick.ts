import { decodeText } from '../../../../domain/core/index.js'
import { type ChangedFile, PleachError } from '../../../../ports/index.js'
import { encodedLike } from '../../kit/encoded-like.js'
import type { Lease } from './lease.js'
import type { Plan } from './options.js'

export async function requireTiedFile({ call, tick }: Plan): Promise<void> {
  if (!tick || (await call('sync_list', { ...tick, limit: 1 })).ties.length > 0) return
  throw new PleachError(
    'not_found',
    'No file of this repository is tied to tasks that the agent may see, so --tick has no box to tick. Run pleach sync FILE and commit the file, or leave --tick out.',
  )
}

/** The task's tied file as a commit has it, with its box ticked. Work lands without one too. */
export async function tickedFile(
  plan: Plan,
  lease: Lease,
  commit: string,
): Promise<ChangedFile | undefined> {
  const { call, repository, tick, tell } = plan
  if (!tick) return undefined

  const id = lease.attempt.creative_id
  const ask = (markdown?: string) =>
    lease.patiently(() => call('sync_tick', { id, ...tick, markdown }))
  try {
    const { file: path } = await ask()
    const found = await repository.fileAt(commit, path)
    if (!found) throw new PleachError('not_found', `${repository.into} has no file ${path}.`)

    const bytes = Buffer.from(found)
    const { markdown } = await ask(decodeText(bytes, path))
    return markdown === undefined ? undefined : { path, bytes: encodedLike(bytes, markdown) }
  } catch (error) {
    if (!(error instanceof PleachError) || error.code === 'unavailable') throw error
    const text = `Task ${id} lands without a tick. ${error.message}`
    lease.log(text)
    tell({ type: 'notice', text })
    return undefined
  }
}
