import { describe, expect, test } from 'vitest'
import manifest from '../../package.json' with { type: 'json' }
import { addTask, messageTexts, rootTexts, sandbox, stepsIn } from '../support/program.js'

async function withTask(title = 'Launch') {
  const box = sandbox()
  const workspace = await box.library()
  const id = await addTask(workspace, title)
  const post = (content) => workspace.call('topic_message_create', { topic_id: id, content })
  return { ...box, workspace, id, post }
}

describe('finding the way', () => {
  test("--version is the package's", async () => {
    expect((await sandbox().run('--version')).stdout).toBe(`${manifest.version}\n`)
  })

  test('help leads with the daily dozen and fits one screen, and each command has its own', async () => {
    const { run } = sandbox()
    const { stdout } = await run('--help')
    expect(stdout.trimEnd().split('\n').length).toBeLessThanOrEqual(36)
    expect(stdout).not.toMatch(/.{101}/)
    const [, daily, all] = stdout.split(/Every day:\n|\n\nAll commands, by group:/)
    const words = daily.split('\n').map((line) => line.trim().split(' ')[0])
    expect(words.join(' ')).toBe(
      'import sync tree add ready done work open waiting review answer log',
    )
    for (const word of [...words, 'say', 'approve', 'topic']) expect(all).toContain(` ${word}`)
    expect((await run('help topic create')).stdout).toContain('Usage: pleach topic create ID')
  })

  test('tool list, search and info answer from meta_tool', async () => {
    const { run, json } = sandbox()
    expect((await run('tool list')).stdout).toMatch(/^topic_move +Move a topic/m)
    expect((await json('tool list --full')).tools[0].parameters.type).toBe('object')
    expect((await run('tool search branch')).stdout).toMatch(/^topic_branch /m)
    expect((await json('tool info topic_move')).parameters.required).toContain('topic_id')
  })
})

describe('arguments', () => {
  test('every spelling of a call gets the answer that the library gets', async () => {
    const { json, workspace, id, post } = await withTask()
    await post('Hello')
    const args = { topic_ids: id, max_chars: 900 }
    const expected = await workspace.call('topic_messages', { ...args, format: 'json' })

    for (const line of [
      `topic_messages --topic_ids ${id} --max-chars 900`,
      `topic-messages --topic-ids=${id} --max_chars=900`,
      `tool run topic_messages ${JSON.stringify(args)}`,
      `read ${id} --max-chars 900`,
    ]) {
      expect(await json(line)).toEqual(expected)
    }
  })

  test('a text may start with a dash, or come from standard input', async () => {
    const { run, workspace, id } = await withTask()
    await run(['say', id, '- a list'])
    await run(['say', id, '--force is broken'])
    await run(['say', id, '--', '--json'])
    await run(['say', id, '-'], { input: 'Two\nlines 🌱' })
    expect(await messageTexts(workspace, id)).toEqual([
      '- a list',
      '--force is broken',
      '--json',
      'Two\nlines 🌱',
    ])
  })

  test('a plan saved as UTF-16 is read, and one in an unknown encoding is refused', async () => {
    const { run } = sandbox()
    const plan = '- [ ] Café'
    const wide = await run('import -', { input: Buffer.from(`\ufeff${plan}`, 'utf16le') })
    expect(wide.stdout).toContain('] Café')
    const latin = await run('import -', { input: Buffer.from(plan, 'latin1') })
    expect(latin).toMatchObject({ code: 2, stderr: expect.stringContaining('Save it as UTF-8') })
  })
})

describe('subcommands', () => {
  test('done takes ids with spaces or commas between them', async () => {
    const { json, workspace, id } = await withTask()
    const ids = [id, await addTask(workspace), await addTask(workspace)]
    const { results } = await json(`done ${ids[0]}, ${ids[1]} ${ids[2]}`)
    expect(results).toMatchObject(ids.map((each) => ({ id: each, progress: 1 })))
  })

  test('edit and rm change the tree', async () => {
    const { run, workspace, id } = await withTask()
    const child = await addTask(workspace, 'Draft', { parent_id: id })
    await run(['edit', child, 'Final'])
    await run(['rm', id])
    expect(await rootTexts(workspace)).toEqual(['Final'])
  })

  test('topics are branched, renamed, moved and listed', async () => {
    const { json, workspace, id, post } = await withTask()
    const other = await addTask(workspace, 'Other')
    await post('Keep this')

    const branch = await json(`topic branch ${id} 1`)
    await json(`topic update ${branch.id} --name Fork`)
    await json(`topic move ${branch.id} ${other}`)
    const { topics } = await json(`topic list ${other}`)
    expect(topics).toMatchObject([{ name: 'Main' }, { name: 'Fork', message_count: 1 }])
  })

  test('an added actor may do what is shared with it, and no more', async () => {
    const { run, id } = await withTask()
    await run('actor add bot --agent --access no_access')
    await run(`share ${id} bot feedback`)
    expect((await run(`say ${id} Hi --as bot`)).code).toBe(0)
    expect((await run(`done ${id} --as bot`)).code).toBe(4)
  })
})

describe('next steps run when pasted', () => {
  test('they keep the store that was named', async () => {
    const { run, shell } = sandbox()
    const imported = await run(['import', '-', '--store', "Bo's team.db"], { input: '- [ ] One' })
    expect((await shell(stepsIn(imported.stdout)[0])).stdout).toContain('] One')
  })

  test('a new topic offers the subcommand for posting', async () => {
    const { run, shell, id } = await withTask()
    const [line] = stepsIn((await run(`topic create ${id} Review`)).stdout)
    expect(line).toMatch(/^pleach say \d+ /)
    expect((await shell(line)).stdout).toContain('Posted')
  })

  test('a page offers the command that reads on', async () => {
    const { run, shell, id, post } = await withTask()
    await post('Older')
    await post('Newer')
    const next = await shell(stepsIn((await run(`read ${id} --limit 1`)).stderr)[0])
    expect(next).toMatchObject({ stdout: expect.stringContaining('> Older'), stderr: '' })
  })

  test.each([
    ['a flag', 'tree --as bot', {}],
    ['a variable', 'tree', { PLEACH_AS: 'bot' }],
  ])('an unknown actor named by %s is added by the owner', async (_, line, env) => {
    const { run, shell } = sandbox()
    const [add] = stepsIn((await run(line, { env })).stderr)
    expect((await shell(add, { env })).stdout).toContain('bot: agent')
  })
})

describe('output', () => {
  test("control characters in users' text never reach it raw", async () => {
    const hostile = 'a\x1b[2Jb\x07c\x9bd'
    const { run, id, post } = await withTask(hostile)
    await post(hostile)
    for (const line of ['tree', `read ${id}`, 'tree --json', `done ${id}`, hostile]) {
      const { stdout, stderr } = await run(line)
      expect(stdout + stderr).toContain('[2Jb')
      expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]/u)
    }
  })

  test('NO_COLOR wins over forced colour', async () => {
    const { run } = sandbox()
    expect((await run('--help', { env: { FORCE_COLOR: '1' } })).stdout).toContain('\x1b[')
    const plain = await run('--help', { env: { FORCE_COLOR: '1', NO_COLOR: '1' } })
    expect(plain.stdout).not.toContain('\x1b')
  })

  test('a closed pipe ends it quietly', async () => {
    const { shell, id, post } = await withTask()
    await post('word '.repeat(35_000))
    const result = await shell(`(pleach read ${id} --max-chars 200000; echo $? >&2) | head -c 2`)
    expect(result).toMatchObject({ stdout: '##', stderr: '0\n' })
  })
})
