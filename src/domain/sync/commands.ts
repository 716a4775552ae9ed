import { PleachError } from '../../ports/index.js'
import { defineCommand, field } from '../core/index.js'
import type { SyncAnswer, TieList, Untied } from './answer.js'
import { syncInput, tieFields } from './input.js'

const notYet = () => Promise.reject(new PleachError('invalid', 'This build cannot sync.'))

export const syncCommand = defineCommand({
  name: 'creative_sync',
  description: 'Keep a Markdown plan and a subtree in step.',
  group: 'tree',
  reach: 'unlisted',
  input: syncInput,
  kind: 'write',
  run: (): Promise<SyncAnswer> => notYet(),
})

export const listCommand = defineCommand({
  name: 'sync_list',
  description: 'List the files that are tied to subtrees.',
  group: 'tree',
  reach: 'unlisted',
  input: () => ({
    file: tieFields().file.optional(),
    repository: tieFields().repository,
    limit: field.pageRows('Ties in a page'),
    cursor: field.cursor(),
  }),
  kind: 'read',
  run: (): Promise<TieList> => notYet(),
})

export const untieCommand = defineCommand({
  name: 'sync_untie',
  description: 'End the tie of a file to its subtree. Both stay as they are.',
  group: 'tree',
  reach: 'unlisted',
  input: tieFields,
  kind: 'write',
  run: (): Promise<Untied> => notYet(),
})
