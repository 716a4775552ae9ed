import type { Reader } from '../../ports/index.js'
import {
  boolean,
  defineTable,
  integer,
  json,
  type RowOf,
  shorten,
  text,
  type WriteScope,
} from '../core/index.js'
import { type Creative, creatives, saveTree, WorkingSet } from '../tree/index.js'

const TEXT_LENGTH = 2000

/** The `answer_id` of a question that has no answer yet. */
export const OPEN = 0

/** What waits for a person's answer. A row goes when the work that waited for it goes on. */
export const questions = defineTable('questions', {
  columns: {
    /** For a task's question, its Main topic, which has the task's id. */
    topic_id: integer,
    /** 0 for a script's question from format 1. */
    message_id: integer,
    /** For a script's question, whoever started the run. */
    asker_id: integer,
    /** The asker had the task when it asked. */
    had_task: boolean,
    /** The attempt that waits for it, or 0. */
    attempt_id: integer,
    /** 0 unless a script asks. */
    run_id: integer,
    script: text,
    /** Its start. The message has all of it. */
    text,
    choices: json<readonly string[]>(),
    /** The message that answered it, while another question of its task is open. */
    answer_id: integer,
    created_at: integer,
  },
  indexes: {
    open: ['answer_id'],
    topic: ['topic_id'],
    asker: ['asker_id'],
    run: ['run_id'],
    message: ['message_id'],
  },
})

export type Question = RowOf<typeof questions>

export function isOpen(question: Question): boolean {
  return question.answer_id === OPEN
}

export function startOf(question: string): string {
  return shorten(question, TEXT_LENGTH)
}

/** What follows a question in its message. */
export function choicesText(choices: readonly string[]): string {
  return choices.length === 0 ? '' : `\n\n${choices.map((choice) => `- ${choice}`).join('\n')}`
}

export async function questionsOfTask(tx: Reader, id: number): Promise<Question[]> {
  const rows = await questions.find(tx, { index: 'topic', equal: [id] })
  return rows.filter((row) => row.run_id === 0)
}

/** Gives the task as it is afterwards. */
export async function setOpenCount(
  scope: WriteScope,
  taskId: number,
  count: number,
): Promise<Creative> {
  const set = new WorkingSet(scope)
  const task = set.edit(await creatives.getKnown(scope.tx, taskId))
  task.open_questions = count
  await saveTree(set)
  return task
}
