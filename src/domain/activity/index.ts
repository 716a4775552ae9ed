export type { Deed, DeedKind } from './deed.js'
export { type Activity, deedLine, subjectLine } from './list.js'
export { activityModule } from './module.js'
export type { TaskActivity } from './page.js'
