import type { Subcommand } from '../terminal.js'
import { listedLines } from '../views/list-views.js'

export const listSubcommand: Subcommand = {
  words: 'list',
  summary: 'List tasks by state, assignee, priority, tags or time',
  examples: [
    'list',
    'list --assignee me --order priority',
    'list --state blocked,held --under 3',
    'list --state done --since 7d',
  ],
  command: 'creative_list',
  aliases: { status: 'state', since: 'updated_since', before: 'updated_before' },
  async run(args, terminal) {
    const { out, workspace } = terminal
    if (terminal.isJson || !out.isTerminal) return terminal.answer('creative_list', args)

    const answer = await workspace.call('creative_list', args)
    out.raw(listedLines(answer.creatives, out).join('\n') || 'Nothing matches.')
    terminal.printAdvice(answer)
  },
}

export const similarSubcommand: Subcommand = {
  words: 'similar',
  positionals: { text: 'WORDS…' },
  summary: 'Find the open tasks that are like a title',
  examples: ['similar login crashes on Safari'],
  command: 'creative_similar',
}
