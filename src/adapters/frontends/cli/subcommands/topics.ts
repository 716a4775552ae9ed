import type { Subcommand } from '../terminal.js'
import { imageSubcommand } from './image.js'
import { readSubcommand } from './read.js'
import { saySubcommand } from './say.js'

export const topicSubcommands: readonly Subcommand[] = [
  saySubcommand,
  readSubcommand,
  imageSubcommand,
  {
    words: 'topic list',
    positionals: { creative_id: '[ID]' },
    summary: "List a Creative's topics",
    examples: ['topic list 3 --include-archived'],
    command: 'topic_list',
    aliases: { creative: 'creative_id' },
  },
  {
    words: 'topic create',
    positionals: { creative_id: 'ID', name: '[NAME]' },
    summary: 'Start a topic on a Creative',
    examples: ['topic create 3 "Review" --agent reviewer'],
    command: 'topic_create',
    aliases: { agent: 'primary_agent' },
  },
  {
    words: 'topic update',
    positionals: { topic_id: 'TOPIC' },
    summary: 'Rename, archive or pin a topic',
    examples: ['topic update 12 --archived', 'topic update 12 --agent none'],
    command: 'topic_update',
    aliases: { agent: 'primary_agent' },
  },
  {
    words: 'topic move',
    positionals: { topic_id: 'TOPIC', creative_id: 'ID' },
    summary: 'Move a topic to another Creative',
    examples: ['topic move 12 7'],
    command: 'topic_move',
  },
  {
    words: 'topic branch',
    positionals: { source_topic_id: 'TOPIC', comment_ids: 'MESSAGE…' },
    summary: 'Start a topic with copies of messages',
    examples: ['topic branch 12 991 994 --name "Plan B"'],
    command: 'topic_branch',
  },
  {
    words: 'topic mark-read',
    positionals: { topic_id: 'TOPIC', message_id: '[MESSAGE]' },
    summary: 'Mark a topic read, without showing it',
    examples: ['topic mark-read 12'],
    command: 'topic_mark_read',
  },
  {
    words: 'topic mark-unread',
    positionals: { topic_id: 'TOPIC', message_id: '[MESSAGE]' },
    summary: 'Mark a topic unread from a message on',
    examples: ['topic mark-unread 12', 'topic mark-unread 12 991'],
    command: 'topic_mark_unread',
  },
]
