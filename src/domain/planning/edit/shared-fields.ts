import * as z from 'zod'
import { field, LIMITS } from '../../core/index.js'

/** What both a create and an update take. */
export const sharedFields = () => ({
  after_id: field.id('Put it after this sibling').optional(),
  before_id: field.id('Put it before this sibling').optional(),
  tags: field.nameList('All its tags: "bug,ui"', LIMITS.tags).optional(),
  priority: z.int().min(0).max(4).optional().describe('0 (highest) to 4; normally 2'),
  blocked_by: field
    .idList('All ids to finish before it and its subtree: "12,45"; "" for none', LIMITS.blockers, 0)
    .optional(),
  note: field.flag('Text only: no work, and not counted').optional(),
  external_id: field.externalId('Your unique key').optional(),
  fields: field
    .jsonObject('Your data; null drops a key', { size: LIMITS.fields, depth: LIMITS.fieldsDepth })
    .optional(),
})

export const htmlField = () => field.flag('Add description_html').optional()
