import { PleachError, type Workspace } from 'pleach'

/** Nothing, if it is gone or hidden from the caller. */
export async function readTask(caller: Workspace, id: number) {
  try {
    return await caller.call('creative_detail', { id })
  } catch (error) {
    if (error instanceof PleachError && error.code === 'not_found') return undefined
    throw error
  }
}
