export { requireAccess } from './host-access.js'
export { acquaintanceIds, listedActorsAt, WITH_ACQUAINTANCES } from './acquaintances.js'
export { loadContents } from './contents.js'
export { Discussions } from './discussions.js'
export { seeInTopics } from './events.js'
export { fewTopicIds } from './few-topics.js'
export { imagesField, readUpload, refuseEmpty, textBesideImages } from './image-field.js'
export { ASSET_PREFIX, splitMarkers } from './image-markers.js'
export { IMAGE_START_BYTES, requireImageType } from './image-type.js'
export { matchingMessages } from './matches.js'
export { addMentions, dropMentions, waitingMentions, WITH_OWN_MENTIONS } from './mentions.js'
export { addMessages, prefetchCounters } from './message-writes.js'
export {
  address,
  type Addressed,
  audiencesOf,
  type Message,
  messages,
  newestOf,
  NOTICE,
  PROMPT,
  PUBLIC,
} from './messages.js'
export { topicsModule } from './module.js'
export { messageEntry, WHOLE } from './paging/entries.js'
export { renderMessage } from './paging/markdown.js'
export type { MessageRow, Page, PageMessage, PageTopic, TopicError } from './paging/page.js'
export { topicLine, type TopicPayload, topicPayload, topicPayloads } from './payload.js'
export { canAnswer, hasFeedbackAccess, requirePin } from './pins.js'
export { addPost, leaveNotice, notify, type Post, requireOpenTopic } from './posting.js'
export { condemnCopies, condemnedMessages, wholeContent } from './purge.js'
export { loadRecipients, privateTo, type Recipients } from './recipients.js'
export { type RecentComment, recentComments } from './recent.js'
export { topicEnd } from './topic-end.js'
export type { StretchMessage } from './topic-stretch.js'
export { type UnreadPage, unreadPage } from './topic-unread.js'
export {
  addMainTopics,
  addTopic,
  freeName,
  newTopic,
  refuseReserved,
  refuseTakenName,
  requireTopic,
  reserveCreativeIds,
  saveTopic,
  type SeenTopic,
  seeTopics,
  SYSTEM,
  type Topic,
  topicNamed,
  topics,
} from './topics.js'
export { sumOf, totalsOf } from './totals.js'
export { describeUnread, latelyActive, type UnreadTopic } from './unread-topics.js'
export { messageRows } from './windows.js'
