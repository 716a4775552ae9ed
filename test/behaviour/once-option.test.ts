import { describe, expect, it } from 'vitest'
import { addTask } from '../support/program.js'
import { script, scriptWorkspace } from '../support/scripts.js'
import { dump, refusalOf } from '../support/workspace.js'

const FILES_A_BUG = script(
  'file',
  "await ctx.call('creative_create_service', { description: 'Bug' })\nif (input.fails) throw new Error('No')",
)
const titles = async (owner) =>
  (await owner.call('creative_children', {})).creatives.map(({ title }) => title)

describe('the call option once', () => {
  it('gives the first answer of any write again, and runs nothing', async () => {
    const { owner } = await scriptWorkspace()
    const add = () => owner.call('actor_add', { name: 'ada', kind: 'person' }, { once: 'a' })
    const first = await add()
    const rows = await dump(owner.store)

    expect(await add()).toEqual(first)
    expect(await dump(owner.store)).toEqual(rows)
    const other = owner.call('actor_add', { name: 'eve', kind: 'person' }, { once: 'a' })
    expect((await refusalOf(other)).message).toContain('key "a" was used for a call with other')
  })

  it('starts one run, whether the retry comes during the first call or after it', async () => {
    const { owner } = await scriptWorkspace()
    await owner.call('apply', { files: [FILES_A_BUG] })
    const run = () => owner.call('run', { script: 'file', input: {}, wait: '40s' }, { once: 'r' })

    const answers = [...(await Promise.all([run(), run()])), await run()]
    expect(answers.map((answer) => answer.run)).toEqual([1, 1, 1])
    expect(await titles(owner)).toEqual(['Bug'])
  })

  it('does not start a run again because it failed', async () => {
    const { owner } = await scriptWorkspace()
    await owner.call('apply', { files: [FILES_A_BUG] })
    const args = { script: 'file', input: { fails: true }, wait: '40s' }
    const run = () => refusalOf(owner.call('run', args, { once: 'r' }))

    const { code, message } = await run()
    expect(await run()).toMatchObject({ code, message })
    expect(code).toBe('run_failed')
    expect(await titles(owner)).toEqual(['Bug'])
  })

  it("parks an agent's call once, and approves it once", async () => {
    const { owner, bot } = await scriptWorkspace()
    const args = { operations: [{ action: 'create', description: 'Asked' }] }
    const ask = () => refusalOf(bot.call('creative_batch_service', args, { once: 'b' }))
    const { approval_id: id } = await ask()
    expect((await ask()).approval_id).toBe(id)

    const approve = () => owner.call('approval_approve', { id }, { once: 'c' })
    expect(await approve()).toEqual(await approve())
    expect(await titles(owner)).toEqual(['Asked'])
  })

  it('keeps no secret, and no text that was purged', async () => {
    const { owner } = await scriptWorkspace()
    const { token } = await owner.call('token_create', { for: 'bot', scope: 'read' }, { once: 't' })
    const id = await addTask(owner, 'Zebra')
    await owner.call('creative_update_service', { id, priority: 1 }, { once: 'u' })
    const operations = [{ action: 'delete', id }]
    await owner.call('creative_batch_service', { operations }, { once: 'd' })
    expect(JSON.stringify(await dump(owner.store))).not.toContain(token)

    await owner.call('purge', { trash: true })
    expect(JSON.stringify(await dump(owner.store))).not.toContain('Zebra')
  })

  it('tells a listener of the call, and not of its key', async () => {
    const heard = []
    const { owner } = await scriptWorkspace({ onChange: ({ command }) => heard.push(command) })
    heard.length = 0
    await refusalOf(owner.call('approval_approve', { id: 9 }, { once: 'x' }))
    expect(heard).toEqual([])
  })
})
