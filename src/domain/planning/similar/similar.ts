import { defineCommand, field } from '../../core/index.js'
import { describeListed, type ListedCreative, listLine } from '../list/listed.js'
import { findSimilar } from './find-similar.js'

export interface SimilarAnswer {
  /** `similarity` is 1 for the same words. */
  readonly creatives: readonly (ListedCreative & { readonly similarity: number })[]
  /** More were found than `limit`. */
  readonly has_more: boolean
}

export const similarCommand = defineCommand({
  name: 'creative_similar',
  description:
    'Find the open tasks whose titles are like a text, the most alike first. Ask before you file ' +
    'a task, so as not to file it twice. It compares words, in any order and form, and knows no synonyms.',
  group: 'tree',
  reach: 'unlisted',
  input: () => ({
    text: field.longText('The task that you have in mind; its first line is compared'),
    limit: field.ranged('Tasks to list', { least: 1, usual: 5, most: 20 }),
  }),
  kind: 'read',
  async run({ text, limit }, scope): Promise<SimilarAnswer> {
    const found = await findSimilar(scope, text)
    const listed = await describeListed(scope, found.slice(0, limit))
    return {
      creatives: listed.map((one, at) => ({
        ...one,
        similarity: Math.round((found[at]?.score ?? 0) * 100) / 100,
      })),
      has_more: found.length > limit,
    }
  },
  render: ({ creatives, has_more }) =>
    [...creatives.map(listLine), ...(has_more ? ['There are more.'] : [])].join('\n') ||
    'No open task is like it.',
})
