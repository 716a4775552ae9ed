import { PleachError } from '../../ports/index.js'
import { defineCommand, field, LIMITS, RANGES, type Scope, step } from '../core/index.js'
import { requireCreative } from '../tree/index.js'
import { topicLine, topicPayloads } from './payload.js'
import { seeTopics, type Topic, topicError, topics } from './topics.js'

const PAGE = RANGES.pageRows.most

export const listTopics = defineCommand({
  name: 'topic_list',
  description:
    "List a Creative's topics, or describe topics by id, with how much conversation each holds. " +
    "Use it to plan calls of topic_messages. A Creative's Main topic has the Creative's own id.",
  group: 'topics',
  input: () => ({
    creative_id: field.id('List the topics of this Creative').optional(),
    topic_ids: field
      .idList('Or describe these topics: "12,45", up to 20', LIMITS.topics)
      .optional(),
    include_archived: field.flag('With creative_id, also list archived topics').default(false),
    include_stats: field.flag('Give message counts, sizes and times').default(true),
    include_system: field.flag('Count notices too').default(false),
    after_id: field.id(`Go on after this topic; a list holds ${PAGE}`).optional(),
  }),
  kind: 'read',
  async run(input, scope) {
    const { creative_id, topic_ids } = input
    if (topic_ids && creative_id === undefined) {
      const seen = await seeTopics(scope, topic_ids)
      const rows = topic_ids.flatMap((id) => seen.get(id)?.topic ?? [])
      const errors = topic_ids.filter((id) => !seen.has(id)).map(topicError)
      return { topics: await topicPayloads(scope, rows, input), errors }
    }
    if (topic_ids || creative_id === undefined) {
      throw new PleachError(
        'invalid',
        'topic_list needs either creative_id or topic_ids, and not both.',
      )
    }

    const creative = await requireCreative(scope, creative_id, 'read')
    const rows = await topicsOn(scope, creative.id, input)
    const after_id = rows.length > PAGE ? rows[PAGE - 1]?.id : undefined
    return {
      topics: await topicPayloads(scope, rows.slice(0, PAGE), input),
      errors: [],
      ...(after_id && {
        next: [
          step('There are more topics', 'topic_list', {
            ...input,
            topic_ids: input.topic_ids?.join(','),
            after_id,
          }),
        ],
      }),
    }
  },
  render: (answer) =>
    [
      ...answer.topics.map(topicLine),
      ...answer.errors.map(({ topic_id, error }) => `[${topic_id}] ${error}`),
    ].join('\n'),
})

/** A page of them and, if there are more, at least one more. */
async function topicsOn(
  { tx }: Scope,
  creativeId: number,
  { after_id = 0, include_archived }: { after_id?: number; include_archived: boolean },
): Promise<Topic[]> {
  const listed: Topic[] = []
  for (let after = after_id; ;) {
    const rows = await topics.find(tx, {
      index: 'creative',
      equal: [creativeId],
      gt: [after],
      limit: PAGE + 1,
    })
    listed.push(...rows.filter((topic) => include_archived || !topic.archived))
    after = rows[PAGE]?.id ?? 0
    if (after === 0 || listed.length > PAGE) return listed
  }
}
