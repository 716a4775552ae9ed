// What a package of a host exports. Its declarations can only name what pleach exports.
import {
  addColumn,
  addIndex,
  backfill,
  type Calls,
  column,
  type CommandOf,
  defineCommand,
  defineEvents,
  defineModule,
  defineTable,
  openWorkspace,
  renameColumn,
  rewrite,
  type Scope,
  type Workspace,
} from 'pleach'
import { createClient } from 'pleach/client'
import * as z from 'zod'
import { typeOf } from './exact.js'

export const shared = { creative_id: column.belongsTo('creative'), extra: column.json<string[]>() }
export const ratings = defineTable('ratings', {
  columns: { ...shared, stars: column.integer },
  indexes: { creative: ['creative_id'] },
})
export const all = (scope: Scope) => ratings.find(scope.tx, { index: 'id' })
export const events = defineEvents(ratings, { subject: 'rating' })
export const changes = [
  addColumn(ratings, 'stars', 0),
  addIndex(ratings, 'creative'),
  backfill(ratings, 'stars', () => 3),
  renameColumn(ratings, { from: 'score', to: 'stars' }),
  rewrite(async () => {}),
]
export const rate = defineCommand({
  name: 'rate',
  description: 'Rate a task.',
  input: { id: z.int(), stars: z.int() },
  kind: 'write',
  run: ({ id, stars }, { tx }) => ratings.insertOne(tx, { creative_id: id, stars, extra: [] }),
})
export const desk = defineModule({
  name: 'desk',
  tables: [ratings],
  commands: [rate],
  events: [events],
  migrations: [{ name: 'stars', changes }],
})

export const workspace = await openWorkspace({ modules: [desk] })
export const client = createClient<CommandOf<typeof desk>>({ url: '/pleach' })
export const tools = await workspace.tools()
export const strictTools = await workspace.tools({ strict: true })
export const log = workspace.events()

async function titleOf({ call }: Calls, id: number) {
  const { title } = await call('creative_detail', { id })
  typeOf(title).is<string>(true)
  // @ts-expect-error -- misspelt
  await call('creative_detial', { id })
}

async function praise({ call }: Calls<CommandOf<typeof desk>>) {
  typeOf((await call('rate', { id: 1, stars: 5 })).stars).is<number>(true)
}

async function follow(source: Pick<Workspace, 'call' | 'events'>) {
  for await (const { ids } of source.events()) await titleOf(source, ids[0] ?? 0)
}

export async function helpersTakeEachCaller(scope: Scope): Promise<void> {
  for (const each of [workspace, workspace.as('ana'), client]) await follow(each)
  await titleOf(scope, 1)
  await praise(workspace)
  await praise(client)
  await workspace.transaction(async (tx) => {
    await titleOf(tx, 1)
    await praise(tx)
  })
}
