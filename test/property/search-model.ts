// Reads every row of a dump for every question, and knows no index, path or counter.

const PUBLIC = 0

const holds = (text, words) =>
  words.every((word) => text.toLowerCase().includes(word.toLowerCase()))
const keyed = (rows) => new Map(rows.map((row) => [row.id, row]))

export function searchModel(tables) {
  const creatives = keyed(tables.creatives)
  const descriptions = keyed(tables.descriptions)
  const topics = keyed(tables.topics)
  const longContents = keyed(tables.long_contents)

  const lineage = (id) => (id ? [creatives.get(id), ...lineage(creatives.get(id).parent_id)] : [])
  const isUnder = (id, top) => top === undefined || lineage(id).some((row) => row.id === top)
  const hasTag = (row, tag) => JSON.parse(row.tags).includes(tag)

  function mayRead(actor, id) {
    const line = lineage(id)
    if (line[0].path.startsWith('trash')) return false
    if (line[0].owner_id === actor.id) return true
    const nearest = (actorId) =>
      line.flatMap((row) =>
        tables.shares.filter((one) => one.creative_id === row.id && one.actor_id === actorId),
      )[0]?.level
    const usual = line.at(-1).path === 'inbox/' ? 'no_access' : actor.access
    return (nearest(actor.id) ?? nearest(0) ?? usual) !== 'no_access'
  }

  function mayReadTopic(actor, id) {
    const { agent_locked, primary_agent_id, creative_id } = topics.get(id)
    return (agent_locked && primary_agent_id === actor.id) || mayRead(actor, creative_id)
  }

  const said = (actor, words) =>
    tables.messages.filter(
      ({ id, kind, head }) =>
        holds(longContents.get(id)?.text ?? head, words) &&
        (kind === PUBLIC ||
          tables.message_parties.some((one) => one.message_id === id && one.actor_id === actor.id)),
    )
  const described = (id, words) => holds(descriptions.get(id)?.text ?? '', words)
  const own = tables.creatives.filter((row) => row.origin_id === 0)

  return {
    mayRead,
    mayReadTopic,

    /** A word `tag:ui` stands in no text here. */
    search(actor, { query, type, under, topic_id }) {
      const all = query.split(' ')
      const tags = all.filter((word) => word.startsWith('tag:')).map((word) => word.slice(4))
      const words = all.filter((word) => !word.startsWith('tag:'))
      const found = own
        .filter((row) => described(row.id, words) && tags.every((tag) => hasTag(row, tag)))
        .filter(({ id }) => isUnder(id, under) && mayRead(actor, id))
      const messages = said(actor, all)
        .filter((row) => (topic_id ?? row.topic_id) === row.topic_id)
        .filter((row) => isUnder(topics.get(row.topic_id).creative_id, under))
        .filter((row) => mayReadTopic(actor, row.topic_id))
      return [
        ...(type === 'message' || topic_id ? [] : found)
          .map(({ id }) => `creative ${id}`)
          .reverse(),
        ...(type === 'creative' ? [] : messages).map(({ id }) => `message ${id}`).reverse(),
      ]
    },

    retrieve(actor, { query, id, tags, progress_min = 0, progress_max = 1, ...more }) {
      const words = query.split(' ')
      const discussed = new Set(
        said(actor, words).map((row) => topics.get(row.topic_id).creative_id),
      )
      return own
        .filter((row) => discussed.has(row.id) || described(row.id, words))
        .filter((row) => row.progress >= progress_min && row.progress <= progress_max)
        .filter((row) => row.updated_at >= Date.parse(more.updated_since ?? '1970'))
        .filter((row) => (!tags || hasTag(row, tags)) && (more.include_archived || !row.archived))
        .filter((row) => isUnder(row.id, id) && mayRead(actor, row.id))
        .map((row) => row.id)
    },
  }
}
