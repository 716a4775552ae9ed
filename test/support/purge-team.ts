import { join } from 'node:path'
import { MemoryStore } from '../../src/adapters/stores/memory/index.js'
import { SqliteStore } from '../../src/adapters/stores/sqlite/index.js'
import { openWorkspace } from '../../src/composition/index.js'
import { MODULES } from '../../src/domain/workspace/catalog.js'
import { onTestFinished } from 'vitest'
import { jsonFile, script, whenRun } from './scripts.js'
import { refusalOf, tempFolder } from './workspace.js'

export const MARK = 'zebra'

const PNG_SIGNATURE = Buffer.from([0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a])
const MARKED_PNG = Buffer.concat([PNG_SIGNATURE, Buffer.from(`${MARK}!`.repeat(9))])
export const MARKED_IMAGE = { filename: `${MARK}.png`, data: MARKED_PNG.toString('base64') }

/** Bytes are base64 in a backup, where a repeated marker shows in every alignment. */
const FORMS = [MARK, Buffer.from(`${MARK}!`).toString('base64')]
export const isMarked = (text) => FORMS.some((form) => text.includes(form))

const SCRIPTS = [
  script('echo', 'await ctx.log(input); return input'),
  script('fail', 'throw new Error(JSON.stringify(input))'),
  script('ask', 'return ctx.ask(input.content ?? input.title)'),
  script('pass', "await ctx.call('run', { script: 'echo', input: { text: input.content } })"),
  script(
    'call',
    `const answer = await ctx.call(input.tool, input.args)
    if (input.stay) await ctx.sleep('1h')
    return answer`,
  ),
]

/** The owner and the agent `bot`, with scripts. It notes each argument in which the marker is sent. */
export async function purgeTeam(kind = 'memory') {
  const file = kind === 'SQLite' ? join(tempFolder(), 'store.db') : undefined
  const store = file ? new SqliteStore({ path: file }) : new MemoryStore()
  const workspace = await openWorkspace({ store })
  onTestFinished(() => workspace.close())
  await workspace.call('actor_add', { name: 'bot', kind: 'agent', access: 'admin' })
  await workspace.call('apply', { files: SCRIPTS })

  const planted = new Set()
  const as = (caller) => (name, args) => {
    for (const path of markedPaths(args)) planted.add(`${name} ${path}`)
    return caller.call(name, args)
  }
  const call = as(workspace)
  const bot = as(workspace.as('bot'))
  const rows = () =>
    store.read(async (tx) => {
      const all = {}
      for (const { schema } of MODULES.flatMap((module) => module.tables))
        all[schema.name] = await tx.find(schema, { index: 'id' })
      return all
    })

  return {
    workspace,
    file,
    planted,
    call,
    bot,
    rows,
    create: async (description, more = {}) =>
      (await call('creative_create_service', { description, ...more })).id,
    post: async (topic_id, content, more = {}) =>
      (await call('message_post', { topic_id, content, ...more })).id,
    trash: (...ids) =>
      call('creative_batch_service', { operations: ids.map((id) => ({ action: 'delete', id })) }),
    park: async (name, args) => (await refusalOf(bot(name, args))).details.approval_id,
    triggers: (on, ...names) =>
      workspace.call('apply', {
        files: names.map((name) => jsonFile(`triggers/${on.on}-${name}`, { ...on, script: name })),
      }),

    /** A run that makes one call, and with `stay` then sleeps. */
    viaRun: async (tool, args = {}, stay = false) => {
      const { run } = await workspace.call('run', { script: 'call', input: { tool, args, stay } })
      await whenRun(workspace, run, stay ? 'waiting' : 'succeeded')
      return run
    },

    /** Each `table.column` that holds the marker, in all the tables of all modules. */
    marked: async () => {
      const found = Object.entries(await rows()).flatMap(([table, all]) =>
        all
          .flatMap(Object.entries)
          .filter(([, value]) =>
            isMarked(value instanceof Uint8Array ? Buffer.from(value) : String(value)),
          )
          .map(([column]) => `${table}.${column}`),
      )
      return [...new Set(found)]
    },
  }
}

function markedPaths(value, path = []) {
  // The keys of a Creative's fields are the caller's, and no arguments.
  if (path.at(-1) === 'fields') return isMarked(JSON.stringify(value)) ? [path.join('.')] : []
  if (typeof value === 'string')
    return isMarked(value) || isMarked(Buffer.from(value, 'base64')) ? [path.join('.')] : []
  if (Array.isArray(value)) return value.flatMap((item) => markedPaths(item, path))
  return Object.entries(value ?? {}).flatMap(([key, inner]) => markedPaths(inner, [...path, key]))
}
