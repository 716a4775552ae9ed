import * as z from 'zod'
import * as field from '../commands/fields.js'
import { LIMITS } from '../commands/limits.js'

/** What both a create and an update take. */
export const sharedFields = {
  after_id: field.id('Put it after this sibling').optional(),
  before_id: field.id('Put it before this sibling').optional(),
  tags: field.nameList('All its tags: "bug,ui"', LIMITS.tags).optional(),
  priority: z
    .int()
    .min(0)
    .max(4)
    .optional()
    .describe('0 is the highest and 4 the lowest; 2 unless given'),
  blocked_by: field.idList('All that has to be done first: "12,45"', LIMITS.blockers, 0).optional(),
  note: field.flag('A note carries text but no work, and is not counted').optional(),
}

export const htmlField = field.flag('Add description_html to a JSON answer').optional()
