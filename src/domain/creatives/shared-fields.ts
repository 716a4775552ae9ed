import * as field from '../commands/fields.js'
import { LIMITS } from '../commands/limits.js'

/** What both a create and an update take. */
export const sharedFields = {
  after_id: field.id('Put it after this sibling').optional(),
  before_id: field.id('Put it before this sibling').optional(),
  tags: field.nameList('All its tags: "bug,ui"', LIMITS.tags).optional(),
  note: field.flag('A note carries text but no work, and is not counted').optional(),
}

export const htmlField = field.flag('Add description_html to a JSON answer').optional()
