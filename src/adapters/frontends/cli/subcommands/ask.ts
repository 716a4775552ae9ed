import { RANGES } from '../../../../domain/core/index.js'
import { idOf, textOf } from '../subcommand.js'
import type { Subcommand } from '../terminal.js'
import { followRun } from './follow-run.js'

export const questionSubcommands: readonly Subcommand[] = [
  {
    words: 'ask',
    positionals: { text: 'QUESTION' },
    summary: 'Ask a person; your task waits for the answer',
    examples: [
      'ask "Which database?" --choice SQLite --choice Postgres',
      'ask "May I drop the old table?" --id 7',
    ],
    command: 'question_ask',
    aliases: { choice: 'choices' },
    run: (args, terminal) =>
      terminal.answer('question_ask', { id: process.env.PLEACH_CREATIVE || undefined, ...args }),
  },
  {
    words: 'answer',
    positionals: { id: 'ID', answer: 'TEXT' },
    summary: "Answer a task's question, or a script's",
    description:
      'Answer the question of an agent or a script, so that its work goes on. ID is that of the task, ' +
      'or the key that "pleach waiting" shows, such as question:2.',
    examples: ['answer 7 Postgres', 'answer 7 "Yes, drop it" --question 2'],
    command: 'question_answer',
    async run({ id, ...args }, terminal) {
      const { workspace } = terminal
      const [, question] = /^question:(\d+)$/.exec(textOf(id) ?? '') ?? []
      const answered = await workspace.call('question_answer', {
        ...(question ? { question: idOf(question) } : { id: idOf(id) }),
        ...args,
        answer: textOf(args.answer) ?? '',
      })
      const { run, may_see_run, note } = answered
      if (run === undefined || !may_see_run)
        return terminal.print(answered, () => `Answered question ${answered.question}. ${note}`)

      // Without a server, the run goes on only while this command does.
      const payload = await workspace.call('run_wait', { run, wait: RANGES.waitSeconds.most })
      return followRun(payload, false, terminal)
    },
  },
]
