import type { Subcommand } from '../terminal.js'
import { attemptSubcommands } from './attempts.js'
import { workerSubcommand } from './worker.js'

export const turnSubcommands: readonly Subcommand[] = [
  workerSubcommand,
  ...attemptSubcommands,
  {
    words: 'tasks',
    positionals: { topic_id: '[TOPIC]' },
    summary: 'See what agents are doing, and what is queued',
    examples: ['tasks', 'tasks 12 --status all'],
    command: 'task_list',
  },
  {
    words: 'cancel',
    positionals: { task_id: '[TURN]' },
    summary: "Cancel an agent's turn",
    examples: ['cancel 7', 'cancel --topic 12'],
    command: 'task_cancel',
  },
  {
    words: 'cron create',
    positionals: { topic_id: 'TOPIC', schedule: 'SCHEDULE', content: 'TEXT' },
    summary: 'Post a message on a schedule',
    examples: ['cron create 12 "0 9 * * 1-5" "What is blocked?" --timezone Europe/Berlin'],
    command: 'cron_create',
  },
  {
    words: 'cron list',
    positionals: { topic_id: '[TOPIC]' },
    summary: 'List the cron jobs',
    examples: ['cron list'],
    command: 'cron_list',
  },
  {
    words: 'cron cancel',
    positionals: { id: 'JOB' },
    summary: 'Cancel a cron job',
    examples: ['cron cancel 1'],
    command: 'cron_cancel',
  },
  {
    words: 'trigger set',
    positionals: { creative_id: 'ID', agent: 'AGENT', prompt: '[PROMPT]' },
    summary: 'Hand whatever is put under a Creative to an agent',
    examples: ['trigger set 3 fixer "Fix it, then complete it" --max-rounds 3'],
    command: 'trigger_set',
  },
  {
    words: 'trigger clear',
    positionals: { creative_id: 'ID' },
    summary: 'Remove a Drop Trigger',
    examples: ['trigger clear 3'],
    command: 'trigger_clear',
  },
]
