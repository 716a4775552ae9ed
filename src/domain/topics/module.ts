import { addColumn, addTable, defineModule } from '../core/index.js'
import { passReadCursors } from './after-restore.js'
import { contentParts, longContents } from './contents.js'
import { releasePins } from './departure.js'
import { checkTopics } from './doctor.js'
import { messageEvents, topicEvents } from './events.js'
import { readAsset, readImage } from './image-read.js'
import { uploadImage } from './image-upload.js'
import { attachments, imageBytes, images } from './images.js'
import { markRead, markUnread } from './mark-read.js'
import { checkMentions, mentions } from './mentions.js'
import { deleteMessage, editMessage, showMessage } from './message-commands.js'
import { messages, parties } from './messages.js'
import { condemnMessages, purgeTopics } from './purge.js'
import { reads } from './reads.js'
import { branchTopic } from './topic-branch.js'
import { createTopic } from './topic-create.js'
import { listTopics } from './topic-list.js'
import { readMessages } from './topic-messages.js'
import { listRecipients } from './topic-recipients.js'
import { readStretch } from './topic-stretch.js'
import { findUnread } from './topic-unread.js'
import { waitForMessage } from './topic-wait.js'
import { topics } from './topics.js'
import { totals } from './totals.js'
import { uploads } from './uploads.js'

/** Conversations: their messages, who has read what, and paging within a budget. */
export const topicsModule = defineModule({
  name: 'topics',
  tables: [
    topics,
    messages,
    parties,
    longContents,
    contentParts,
    totals,
    reads,
    mentions,
    images,
    imageBytes,
    attachments,
    uploads,
  ],
  events: [topicEvents, messageEvents],
  migrations: [
    { format: 2, name: 'uploads', changes: [addTable(uploads)] },
    { format: 2, name: 'namers', changes: [addColumn(topics, 'named_by', 0)] },
    { format: 2, name: 'split-times', changes: [addColumn(totals, 'newest_rest', 0)] },
    {
      format: 2,
      name: 'mentions',
      changes: [addTable(mentions), addColumn(reads, 'mentioned', false)],
    },
  ],
  commands: [
    listTopics,
    readMessages,
    createTopic,
    branchTopic,
    showMessage,
    editMessage,
    deleteMessage,
    markRead,
    markUnread,
    findUnread,
    readStretch,
    waitForMessage,
    listRecipients,
    uploadImage,
    readImage,
    readAsset,
  ],
  async doctor(findings) {
    await checkTopics(findings)
    await checkMentions(findings)
  },
  deactivate: releasePins,
  condemn: condemnMessages,
  purge: purgeTopics,
  afterRestore: passReadCursors,
})
