import assert from 'node:assert/strict'
import * as z from 'zod'
import { defineCommand, openWorkspace, type Workspace } from '../src/composition/index.js'
import { postMany } from './bulk-posts.js'
import { interleave, type Row, ratioOf, type Timing } from './measure.js'
import { newSqlitePath } from './stores.js'
import { fillTeam, type Projects, talk } from './team.js'

const ROUNDS = 25

/** Each is in every task and message; in every message; in one of each in each place; or in none. */
const WORDS = { common: ['the', 'tests'], rare: ['heron'], absent: ['zebra'] }
const SHORT_WORDS = { common: ['is'], rare: ['日本', 'QZ'], absent: ['東京', 'q#'] }
const RARE = 'heron 日本 qz!'

interface Places extends Projects {
  /** A topic that `guest` may read, with a quarter as many messages as the rest, all older. */
  readonly busy: number
  /** The first of the ten projects. */
  readonly early: number
}

interface Side {
  readonly workspace: Workspace
  readonly places: Places
}

/** Gives how many it found. */
type Find = (caller: Workspace, query: string, places: Places) => Promise<number>

const search =
  (argsOf: (places: Places) => object): Find =>
  async (caller, query, places) =>
    (await caller.call('search', { query, ...argsOf(places) })).results.length

const retrieve =
  (argsOf: (places: Places) => object): Find =>
  async (caller, query, places) => {
    const page = { format: 'json', level: 1, max_chars: 3000 } as const
    const answer = await caller.call('creative_retrieval_service', {
      query,
      ...page,
      ...argsOf(places),
    })
    return answer.creatives.length
  }

const FOR_ANYONE: Record<string, Find> = {
  Search: search(() => ({})),
  'Search in messages': search(() => ({ type: 'message' })),
  'Search in a quiet topic': search(({ small }) => ({ topic_id: small })),
  'Search in a busy topic': search(({ busy }) => ({ topic_id: busy })),
  'Search under a small project': search(({ small }) => ({ under: small })),
  Retrieval: retrieve(() => ({})),
  'Retrieval with a tag': retrieve(() => ({ tags: 'ui' })),
  'Retrieval under a small project': retrieve(({ small }) => ({ id: small })),
}

const FINDS: Record<string, Record<string, Find>> = {
  owner: {
    ...FOR_ANYONE,
    'Search under an early project of 1,000': search(({ old }) => ({ under: old })),
    'Search under a late project with a tenth of all': search(({ large }) => ({ under: large })),
    'Search under an early project with a tenth of all': search(({ early }) => ({ under: early })),
    'Retrieval under an early project of 1,000': retrieve(({ old }) => ({ id: old })),
    'Retrieval under a late project with a tenth of all': retrieve(({ large }) => ({ id: large })),
    'Retrieval under an early project with a tenth of all': retrieve(({ early }) => ({
      id: early,
    })),
  },
  guest: FOR_ANYONE,
}

const chat = defineCommand({
  name: 'chat',
  description: 'Post many messages in one topic.',
  input: { topic_id: z.int(), count: z.int() },
  kind: 'write',
  run: ({ topic_id, count }, scope) =>
    postMany(scope, count, (at) => ({
      topic_id,
      content: at === 0 ? RARE : `Run ${at} is over, and the tests pass.`,
    })),
})

export async function* searchRows(): AsyncGenerator<Row> {
  const sides = [await seeded(100_000), await seeded(10_000)] as const
  for (const [actor, finds] of Object.entries(FINDS)) {
    for (const [name, find] of Object.entries(finds))
      yield await worstRow('Anyone', `${name}, as the ${actor}`, WORDS, sides, asking(actor, find))
  }

  for (const actor of Object.keys(FINDS)) {
    const work = `Search for two characters, as the ${actor}`
    const find = search(() => ({}))
    yield await worstRow('Short words', work, SHORT_WORDS, sides, asking(actor, find))
  }
  await Promise.all(sides.map(({ workspace }) => workspace.close()))
}

function asking(actor: string, find: Find): (side: Side, query: string) => Promise<number> {
  return ({ workspace, places }, query) => find(workspace.as(actor), query, places)
}

/** The row of the word with the highest ratio. */
async function worstRow(
  group: string,
  work: string,
  words: typeof WORDS,
  [large, small]: readonly [Side, Side],
  ask: (side: Side, query: string) => Promise<number>,
): Promise<Row> {
  const measured: { word: string; timings: [Timing, Timing] }[] = []
  for (const word of Object.values(words).flat()) {
    for (const side of [large, small])
      assert.equal((await ask(side, word)) === 0, words.absent.includes(word), `${work}: ${word}`)
    const timings = await interleave(
      () => ask(large, word),
      () => ask(small, word),
      ROUNDS,
    )
    measured.push({ word, timings })
  }

  const ratio = ({ timings }: { timings: [Timing, Timing] }) =>
    timings[0].median / timings[1].median
  const { word, timings } = measured.reduce((a, b) => (ratio(b) > ratio(a) ? b : a))
  return {
    group,
    work: `${work}, 100,000 against 10,000: "${word}"`,
    ...ratioOf(timings),
    atMost: 2,
  }
}

async function seeded(size: number): Promise<Side> {
  const workspace = await openWorkspace({ store: newSqlitePath(), commands: [talk, chat] })
  const add = async (description: string, parent_id?: number) =>
    (await workspace.call('creative_create_service', { description, parent_id, tags: 'ui' })).id

  const busy = await add('Chat')
  await workspace.call('chat', { topic_id: busy, count: size / 4 })
  const projects = await fillTeam(workspace, size)
  await workspace.call('creative_share', { id: busy, actor: 'guest', level: 'read' })

  const roots = await workspace.call('creative_retrieval_service', { level: 1, format: 'json' })
  const early = roots.creatives.find(({ id }) => id > projects.old)?.id ?? 0
  for (const id of [early, projects.old, projects.small, projects.large]) {
    await add(RARE, id)
    await workspace.call('topic_message_create', { topic_id: id, content: RARE })
  }
  return { workspace, places: { ...projects, busy, early } }
}
