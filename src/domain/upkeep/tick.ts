import { defineCommand, present } from '../core/index.js'

export const tickCommand = defineCommand({
  name: 'tick',
  description:
    'Do the timed work that is due: requeue lapsed turns, fire cron jobs and triggers, and resume runs. Any number of processes may call it.',
  reach: 'direct',
  input: {},
  kind: 'outside',
  readOnly: false,
  run: async (_, outside) => present(await outside.tick?.(), 'tick'),
  render: ({ lapsed, fired, next_at }) =>
    `Lapsed: ${lapsed}. Fired: ${fired}. Next: ${next_at ?? 'nothing is due'}.`,
})
