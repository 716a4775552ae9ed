import { contentParts, longContents } from './contents.js'
import { createMessage, deleteMessage, editMessage, postMessage } from './message-commands.js'
import { messages, parties } from './messages.js'
import { branchTopic } from './topic-branch.js'
import { createTopic } from './topic-create.js'
import { listTopics } from './topic-list.js'
import { readMessages } from './topic-messages.js'
import { moveTopic } from './topic-move.js'
import { updateTopic } from './topic-update.js'
import { topics } from './topics.js'
import { totals } from './totals.js'

export const topicTables = [topics, messages, parties, longContents, contentParts, totals]

export const topicCommands = [
  listTopics,
  readMessages,
  createTopic,
  createMessage,
  updateTopic,
  moveTopic,
  branchTopic,
  postMessage,
  editMessage,
  deleteMessage,
] as const
