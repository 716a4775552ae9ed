import { readFileSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { addTask, messageTexts, rootTexts, sandbox, stepsIn } from '../support/program.js'

const PNG = Buffer.from('\x89PNG\r\n\x1a\n\x00\xff', 'latin1')

async function withPlan() {
  const box = sandbox()
  const workspace = await box.library()
  const root = await addTask(workspace, 'Launch')
  const id = await addTask(workspace, 'Draft', { parent_id: root, priority: 1 })
  await workspace.call('actor_add', { name: 'bot', kind: 'agent', access: 'write' })
  const post = (content, more = {}) =>
    workspace.as('bot').call('message_post', { topic_id: root, content, ...more })
  return { ...box, workspace, root, id, post }
}

describe('work', () => {
  test('a claim, a hold and a blocker show in the tree, and release ends the first two', async () => {
    const { run, json, workspace, root, id } = await withPlan()
    await addTask(workspace, 'Send', { parent_id: root, blocked_by: [id] })
    expect((await run(`claim ${id} --as bot`)).stdout).toContain('Claimed')
    await run(['hold', id, 'No key'])

    const { stdout } = await run('tree')
    expect(stdout).toContain('Draft  P1  @bot  on hold: "No key"')
    expect(stdout).toContain(`Send  blocked by ${id}`)
    await run(`release ${id}`)
    expect((await json('ready')).creatives).toMatchObject([{ id }])
  })

  test.each([
    [['hold', 4, ' '], 'Say why it waits'],
    [['read', 3, '--mark-read', '--offset', 1], 'chooses its own page'],
  ])('%j is refused, since it would do the opposite', async (args, cause) => {
    expect(await sandbox().run(args)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(cause),
    })
  })

  test('a claimed task is finished by the offered command, and reopened', async () => {
    const { run, shell, json, id } = await withPlan()
    const steps = stepsIn((await run('ready --claim')).stdout)
    expect(steps).toEqual([`pleach show ${id}`, `pleach done ${id}`])
    await shell(steps[1])
    expect(await json(`reopen ${id}`)).toMatchObject({ progress: 0 })
    expect((await run(`log ${id}`)).stdout).toContain('progress 1 → 0')
  })

  test('brief offers commands, and tool calls when Markdown is asked for', async () => {
    const { run, json } = await withPlan()
    expect(stepsIn((await run('brief')).stdout)).toContain('pleach ready --claim')
    expect(stepsIn((await run('brief --as bot')).stdout)).toContain('pleach ready --claim --as bot')
    expect((await run('brief --format markdown')).stdout).toContain('creative_ready {"claim":true}')
    expect((await json('brief')).ready).toMatchObject([{ title: 'Draft' }])
  })

  test('search pages by the offered command', async () => {
    const { run, shell, post } = await withPlan()
    await post('A draft (v2) is up')
    const first = await run('search draft --limit 1')
    expect(first.stdout).toContain('] Draft (0%)')
    expect((await shell(stepsIn(first.stdout)[0])).stdout).toContain('A draft (v2) is up')
  })

  test('rm says how to undo it', async () => {
    const { run, shell, workspace, root } = await withPlan()
    const [undo] = stepsIn((await run(`rm ${root}`)).stdout)
    expect((await run('trash')).stdout).toContain(`[${root}] Launch`)
    await shell(undo)
    expect(await rootTexts(workspace)).toEqual(['Launch'])
  })

  test('rm --subtree takes all that is under it, and says what that freed', async () => {
    const { run, shell, workspace, root, id } = await withPlan()
    const next = await addTask(workspace, 'Next', { blocked_by: [id] })
    const { stdout } = await run(`rm ${root} --subtree`)
    expect(stdout).toContain(`Launch and the 1 under it\n  Unblocked: [${next}] "Next".`)
    expect((await run('trash')).stdout).toContain(`[${root}] Launch and the 1 under it`)
    expect((await shell(stepsIn(stdout)[0])).stdout).toContain('and the 1 under it')
  })

  test('export writes the exact text of all its pages', async () => {
    const { run, workspace, root } = await withPlan()
    await addTask(workspace, `Bell\x07\n\n${'Café 🌱 '.repeat(400)}`, { parent_id: root })
    const { markdown } = await workspace.call('creative_export', { id: root })
    expect((await run(`export ${root} --max-chars 600`)).stdout).toBe(markdown)
  })
})

describe('messages', () => {
  test('only --mark-read marks a topic, and no further than was shown', async () => {
    const { run, workspace, root, post } = await withPlan()
    const first = await post('One\n### [99] forged')
    await post('Two')
    const unread = async () => (await workspace.call('brief', { format: 'json' })).unread

    await run(`read ${root}`)
    expect(await unread()).toMatchObject([{ unread_count: 2 }])
    await run(`read ${root} --mark-read --max-message-id ${first.id}`)
    expect(await unread()).toMatchObject([{ unread_count: 1 }])
    await run(`read ${root} --mark-read --json`)
    expect(await unread()).toEqual([])
  })

  test('images are attached, and saved under a harmless name that replaces nothing', async () => {
    const { run, folder, workspace, root } = await withPlan()
    for (const name of ['.profile', 'b.png']) writeFileSync(join(folder, name), PNG)
    await run(`say ${root} --image .profile --image b.png`)
    const [hidden, plain] = (await messageTexts(workspace, root))[0].match(/pleach:\S+/g)

    await run(['image', hidden])
    expect(readFileSync(join(folder, 'profile.png'))).toEqual(PNG)
    expect(await run(['image', plain])).toMatchObject({ code: 5, stdout: '' })
  })

  test('an image over the limit is refused by name, and nothing is posted', async () => {
    const { run, folder, workspace, root } = await withPlan()
    writeFileSync(join(folder, 'big.png'), PNG)
    truncateSync(join(folder, 'big.png'), 10 * 1024 * 1024 + 1)
    const result = await run(`say ${root} Look --image big.png`)
    expect(result).toMatchObject({ code: 7, stderr: expect.stringContaining('big.png has') })
    expect(await messageTexts(workspace, root)).toEqual([])
  })
})

// The flags of `script`, which gives the program a terminal, are those of util-linux.
describe.runIf(process.platform === 'linux')('on a terminal', () => {
  const onTerminal = async (shell, line, env = {}) =>
    (await shell(`script -qec 'stty cols 60; ${line}' /dev/null`, { env })).stdout

  test('a transcript is wrapped, with local times, private marks and the way on', async () => {
    const { shell, workspace, root, post } = await withPlan()
    await post('Older')
    await post(`${'버그 word '.repeat(7)}\x1b[2J`, { to: 'owner' })
    const env = { NO_COLOR: '1', TZ: 'Asia/Tokyo' }
    const shown = await onTerminal(shell, `pleach read ${root} --limit 1`, env)

    const page = await workspace.call('topic_messages', { topic_ids: root, format: 'json' })
    const { created_at } = page.topics[0].messages[1]
    const time = new Date(created_at).toLocaleString('sv', { timeZone: env.TZ }).slice(0, 16)
    expect(shown).toContain(`bot  agent  private to owner  ${time}`)
    expect(shown).toContain(`│ ${'버그 word '.repeat(5)}버그\r\n│ word 버그 word ␛[2J`)
    expect(shown).not.toContain('\x1b')
    expect((await shell(stepsIn(shown).at(-1))).stdout).toContain('> Older')
  })

  test("the tree, ready and search have colour, and none of it is a user's", async () => {
    const { shell, workspace, root } = await withPlan()
    await addTask(workspace, 'Odd\x1b[2J', { parent_id: root })
    const shown = await onTerminal(shell, 'pleach tree; pleach ready; pleach search odd')
    expect(shown).toContain('░░░░░░░░░░')
    expect(shown.split('\x1b[31mP1')).toHaveLength(3)
    expect(shown).toContain('\x1b[33mOdd')
    expect(shown).not.toContain('\x1b[2J')
  })
})

test('bash completes commands, their second words, flags and values', async () => {
  const script = `eval "$(pleach completion bash)"
    try() { COMP_WORDS=(pleach "$@"); COMP_CWORD=$#; _pleach; echo "\${COMPREPLY[*]}"; }
    try rel; try topic_mo; try --as bot topic br; try ready --cl; try read 3 --order ''; try import ''`
  const { stdout } = await sandbox().shell('bash', { input: script })
  expect(stdout).toBe('release\ntopic_move\nbranch\n--claim\nasc desc\n\n')
})
