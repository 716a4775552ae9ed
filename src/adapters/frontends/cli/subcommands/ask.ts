import { textOf } from '../subcommand.js'
import type { Subcommand } from '../terminal.js'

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
    run({ id, ...args }, terminal) {
      const [, question] = /^question:(\d+)$/.exec(textOf(id) ?? '') ?? []
      return terminal.answer('question_answer', { ...(question ? { question } : { id }), ...args })
    },
  },
]
