import { openWorkspace, type Workspace } from '../../src/composition/index.js'
import { type Row, rowOf, timeOf, timingOf } from '../measure.js'
import { newSqlitePath } from '../stores.js'

const ROUNDS = 5

interface Link {
  readonly id: number
  readonly add_blockers: number[]
}

/** Makes a chain of this many links under the parent, and gives the time that the linking took. */
type Way = (workspace: Workspace, parent_id: number, count: number) => Promise<number>

async function oneByOne(workspace: Workspace, links: readonly Link[]): Promise<void> {
  for (const link of links) await workspace.call('creative_update_service', link)
}

async function inBatch(workspace: Workspace, links: readonly Link[]): Promise<void> {
  const operations = links.map((link) => ({ action: 'update' as const, ...link }))
  await workspace.call('creative_batch_service', { operations })
}

const WAYS: Record<string, Way> = {
  'one by one, from the first': linking(oneByOne, 'first'),
  'one by one, from the last': linking(oneByOne, 'last'),
  'in a batch, from the first': linking(inBatch, 'first'),
  'in a batch, from the last': linking(inBatch, 'last'),
  'by an import': (workspace, parent_id, count) =>
    timeOf(() =>
      workspace.call('creative_import_service', {
        markdown: stepsOf(count + 1),
        parent_id,
        in_order: true,
      }),
    ),
}

export async function* chainRows(): AsyncGenerator<Row> {
  for (const [name, way] of Object.entries(WAYS)) {
    const long: number[] = []
    const short: number[] = []
    await timeChain(way, 250)
    for (let round = 0; round < ROUNDS; round++) {
      long.push(await timeChain(way, 1000))
      short.push(await timeChain(way, 250))
    }
    const work = `Linking 1,000 blockers in a row against 250, ${name}`
    yield rowOf('Chains', work, [timingOf(long), timingOf(short)], 5)
  }
}

async function timeChain(way: Way, count: number): Promise<number> {
  const workspace = await openWorkspace({ store: newSqlitePath() })
  try {
    const { id } = await workspace.call('creative_create_service', { description: 'Build' })
    await workspace.call('creative_create_service', { description: 'Ship', blocked_by: [id] })
    const time = await way(workspace, id, count)

    const { creatives } = await workspace.call('creative_ready', {})
    if (creatives.length !== 1) throw new Error('More than the first of the chain is ready')
    return time
  } finally {
    await workspace.close()
  }
}

function linking(linkAll: typeof oneByOne, from: 'first' | 'last'): Way {
  return async (workspace, parent_id, count) => {
    const markdown = stepsOf(count + 1)
    const { tree } = await workspace.call('creative_import_service', { markdown, parent_id })
    const first = tree[0]?.id ?? NaN
    const links = Array.from({ length: count }, (_, at) => ({
      id: first + at + 1,
      add_blockers: [first + at],
    }))
    return timeOf(() => linkAll(workspace, from === 'first' ? links : links.toReversed()))
  }
}

function stepsOf(count: number): string {
  return Array.from({ length: count }, (_, at) => `- [ ] Step ${at}`).join('\n')
}
