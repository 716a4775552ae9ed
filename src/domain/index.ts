export { type Cursor, decodeCursor, encodeCursor } from './paging/cursor.js'
export { renderPage } from './paging/markdown.js'
export type {
  MessageRow,
  Page,
  PageMessage,
  PageRequest,
  PageTopic,
  TopicError,
  TopicWindow,
} from './paging/page.js'
export { type PagePlan, planPage } from './paging/plan-page.js'
export { clipPoint } from './text/clip.js'
export { foldText } from './text/fold.js'
