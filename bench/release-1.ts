import { pathToFileURL } from 'node:url'
import type { openWorkspace } from '../src/composition/index.js'
import { buildRelease1 } from '../test/support/release-1.js'
import { newFolder } from './stores.js'

export { HAS_RELEASE_1 } from '../test/support/release-1.js'

export const NO_RELEASE_1 = 'This clone lacks the commit of release 1.'

export interface Library {
  readonly openWorkspace: typeof openWorkspace
}

let built: ReturnType<typeof buildRelease1> | undefined

/** It is built once, for all groups. */
export async function release1(): Promise<{ library: Library; program: string }> {
  built ??= buildRelease1(newFolder())
  return { library: await import(pathToFileURL(built.library).href), program: built.program }
}
