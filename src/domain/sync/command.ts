import { defineCommand } from '../core/index.js'
import type { SyncAnswer } from './answer.js'
import { syncInput } from './input.js'
import { syncText } from './text.js'

/** The merge is large, and few starts of the program need it. */
const load = () => import('./sync.js')

export const syncCommand = defineCommand({
  name: 'creative_sync',
  description:
    'Keep a Markdown plan and a subtree in step, both ways. The first call imports the text, or with id ' +
    "writes that subtree out. Save the answer's markdown to the file whenever there is one. Nothing is " +
    "deleted or reopened unless asked. An agent's call waits for a person's approval if it would change the tree.",
  group: 'tree',
  reach: 'unlisted',
  destructive: true,
  grows: [{ with: 'target', why: 'It compares the whole file with the whole subtree.' }],
  input: syncInput,
  kind: 'write',
  asRead: (input) =>
    input.dry_run ? async (scope) => (await load()).dryRunSync(scope, input) : undefined,
  isHarmless: async (input, scope) => (await load()).isHarmlessSync(scope, input),
  preview: async (input, scope) => (await load()).previewSync(scope, input),
  run: async (input, scope): Promise<SyncAnswer> => (await load()).syncFile(scope, input),
  render: syncText,
})
