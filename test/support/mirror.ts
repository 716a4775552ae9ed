/** What each name in an event's `fields` stands for in `creative_detail`. */
const CREATIVE_FIELDS = {
  description: ['description', 'title'],
  parent_id: ['parent_id'],
  // A parent that the reader may not see reads as none.
  ancestors: ['parent_id'],
  progress: ['progress'],
  tags: ['tags'],
  priority: ['priority'],
  assignee: ['assignee'],
  hold: ['hold'],
  blocked_by: ['blocked_by'],
  archived: ['archived'],
  note: ['note'],
  fields: ['fields'],
  external_id: ['external_id'],
}

const pick = (from, keys) => Object.fromEntries(keys.map((key) => [key, from[key]]))

const unlessGone = (answer) =>
  answer.catch((error) => {
    if (!['not_found', 'invalid'].includes(error.code)) throw error
  })

/** How one thing is read by its id, through commands alone. Undefined if it is not there. */
export const READERS = {
  async creative(caller, id) {
    const detail = await unlessGone(caller.call('creative_detail', { id }))
    if (!detail) return undefined
    // A link has no content of its own.
    return detail.origin_id
      ? pick(detail, ['origin_id', 'parent_id'])
      : pick(detail, [...Object.values(CREATIVE_FIELDS).flat(), 'state'])
  },
  async topic(caller, id) {
    const { topics } = await caller.call('topic_list', { topic_ids: [id], include_stats: false })
    return topics.find((topic) => topic.id === id)
  },
  message: (caller, id) => unlessGone(caller.call('message_show', { id })),
  async approval(caller, id) {
    const approval = await unlessGone(caller.call('approval_status', { id }))
    return approval && pick(approval, ['status'])
  },
}

/** A copy of what one caller sees. After `start` it reads only what events name. */
export class Mirror {
  things = Object.fromEntries(Object.keys(READERS).map((subject) => [subject, new Map()]))
  after = 0

  constructor(
    private caller,
    /** Reads everything afresh, which only a change of the reader's own access calls for. */
    private readAll?,
  ) {}

  async catchUp(page = {}) {
    for (let hasMore = true; hasMore;) {
      const answer = await this.caller.call('event_list', { after: this.after, ...page })
      for (const event of answer.events) await this.apply(event)
      this.after = answer.next_after
      hasMore = answer.has_more
    }
  }

  async apply({ type, ids, fields }) {
    const [subject, verb] = type.split('.')
    if (subject === 'share' && this.readAll) this.things = await this.readAll()
    if (!(subject in READERS)) return

    for (const id of ids) {
      const known = this.things[subject].get(id)
      const read = await READERS[subject](this.caller, id)
      if (!read) this.drop(subject, id)
      else if (!known) await this.add(subject, id, read)
      else if (subject === 'creative' && verb === 'updated') {
        const named = ['state', ...fields.flatMap((field) => CREATIVE_FIELDS[field] ?? [])]
        Object.assign(known, pick(read, named))
      } else this.things[subject].set(id, read)
    }
  }

  /** Topics come with their Creative, and messages with their topic. */
  private async add(subject, id, read) {
    this.things[subject].set(id, read)
    if (subject === 'creative' && !read.origin_id) {
      const args = { creative_id: id, include_archived: true, include_stats: false }
      const listed = await unlessGone(this.caller.call('topic_list', args))
      for (const topic of listed?.topics ?? []) await this.add('topic', topic.id, topic)
    }
    if (subject !== 'topic') return
    for (let from_id = 1; from_id !== null;) {
      const stretch = await this.caller.call('topic_stretch', { topic_id: id, from_id })
      await this.apply({ type: 'message.posted', ids: stretch.messages.map((one) => one.id) })
      from_id = stretch.later_id
    }
  }

  private drop(subject, id) {
    this.things[subject].delete(id)
    if (subject === 'creative')
      for (const [linkId, { origin_id }] of this.things.creative)
        if (origin_id === id) this.things.creative.delete(linkId)
    const [inner, key] = subject === 'creative' ? ['topic', 'creative_id'] : ['message', 'topic_id']
    if (subject !== 'creative' && subject !== 'topic') return
    for (const [innerId, thing] of this.things[inner])
      if (thing[key] === id) this.drop(inner, innerId)
  }
}
