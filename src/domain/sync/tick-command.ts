import * as z from 'zod'
import { defineCommand, field } from '../core/index.js'
import { tieFields } from './input.js'
import type { Ticked } from './tick.js'

export const tickCommand = defineCommand({
  name: 'sync_tick',
  description:
    "Tick a task's box in any version of the file that it is tied to, and give that text back. " +
    'Neither the task nor the tie changes.',
  group: 'tree',
  reach: 'unlisted',
  grows: [{ with: 'target', why: 'It finds the line by comparing the file with the whole plan.' }],
  input: () => ({
    id: field.id('The task'),
    repository: tieFields().repository,
    markdown: z.string().optional().describe("The file's text. Leave it out to learn which file"),
  }),
  kind: 'read',
  run: async (input, scope): Promise<Ticked> => (await import('./tick.js')).tickTask(scope, input),
  render: ({ file, markdown }) => markdown ?? file,
})
