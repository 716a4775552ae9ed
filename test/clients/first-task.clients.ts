import { realpathSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { openWorkspace } from '../../src/composition/index.js'
import { takePrintedStep } from './support/printed-step.js'
import { CLIENTS, type ClientSandbox, clientSandbox, jsonIn, type Turn } from './support/sandbox.js'

const SENTENCES = {
  English: 'The search ranks each recipe by what is in season. ',
  Japanese: '検索は旬の食材に応じて各レシピを並べ替えます。',
}
const MESSAGES = 90

type Topic = { id: number; language: string; messages: string[] }

/** A topic that no page can hold. */
async function longTopic(workspace, language: string, sentence: string): Promise<Topic> {
  const { id } = await workspace.call('creative_create_service', { description: language })
  await workspace.call('creative_update_service', { id, progress: 1 })

  const body = sentence.repeat(Math.ceil(1000 / sentence.length))
  const messages = Array.from({ length: MESSAGES }, (_, n) => `(${n}) ${body}(end of ${n})`)
  for (const content of messages) {
    await workspace.call('topic_message_create', { topic_id: id, content })
  }
  return { id, language, messages }
}

/** Checks that a page has some of the newest of `unread`, each whole, and gives the rest. */
function expectWholePage(page: string, unread: string[], what: string) {
  const shown = [...unread.keys()].filter((n) => page.includes(unread[n]))
  const ends = `${what}: ${page.slice(0, 300)} … ${page.slice(-300)}`

  expect(shown.length, ends).toBeGreaterThan(1)
  expect(shown, ends).toEqual([...unread.keys()].slice(-shown.length))
  expect(page.match(/^### \[\d+\]/gm), ends).toHaveLength(shown.length)
  expect(page, ends).toMatch(/^More: /m)
  return unread.slice(0, -shown.length)
}

async function readOverMcp(turn: Turn, { id, language, messages }: Topic) {
  const first = await turn.call('topic_messages', { topic_ids: String(id) })
  const older = expectWholePage(first.text, messages, `${language} over MCP`)

  const [, tool, args] = /^More: (\w+) (\{.*\})$/m.exec(first.text) ?? []
  const second = await turn.call(tool, JSON.parse(args))
  expectWholePage(second.text, older, `${language} by the More: line`)

  const greedy = await turn.call('topic_messages', { topic_ids: String(id), max_chars: 100_000 })
  expectWholePage(greedy.text, messages, `${language} with a large max_chars`)
}

async function readInShell(turn: Turn, { id, language, messages }: Topic) {
  const first = await turn.shell(`pleach read ${id}`)
  const older = expectWholePage(first.text, messages, `${language} in the shell`)

  const [, command] = /^Read on: (.*)$/m.exec(first.text) ?? []
  expectWholePage((await turn.shell(command)).text, older, `${language} by the printed command`)
}

/** Two tasks, one over MCP and one in the shell. */
async function work(turn: Turn, name: string, topics: Topic[]) {
  const briefs = turn.sent.matchAll(/You are ([\w-]+), an agent in this pleach/g)
  expect([...briefs].map(([, named]) => named)).toEqual([name])

  const { claimed } = await turn.json('creative_ready', { claim: true })
  expect(turn.sent).toContain(`[${claimed.id}] ${claimed.title}`)
  await turn.json('topic_message_create', { topic_id: claimed.id, content: 'Over MCP' })
  for (const topic of topics) await readOverMcp(turn, topic)
  await turn.json('creative_update_service', { id: claimed.id, progress: 1 })

  const { id } = jsonIn(await turn.shell('pleach ready --claim --json')).claimed
  jsonIn(await turn.shell(`pleach say ${id} "In the shell" --json`))
  for (const topic of topics) await readInShell(turn, topic)
  jsonIn(await turn.shell(`pleach done ${id} --json`))
}

/** As on a busy machine, where a client must still wait for the tools. */
function slowServerDown({ bin }: ClientSandbox) {
  const [path, program] = [join(bin, 'pleach'), realpathSync(join(bin, 'pleach'))]
  rmSync(path)
  writeFileSync(path, `#!/bin/sh\n[ "$1" = mcp ] && sleep 3\nexec '${program}' "$@"\n`, {
    mode: 0o755,
  })
}

test.for(CLIENTS)(
  'after connect and its one step, %s works under one name in each worktree',
  async (client) => {
    const box = await clientSandbox()
    const printed = await box.pleach('connect', client)
    await takePrintedStep(box, client, printed)

    const workspace = await openWorkspace({ store: join(box.repo, '.git/pleach/pleach.db') })
    onTestFinished(() => workspace.close())
    const topics: Topic[] = []
    for (const [language, sentence] of Object.entries(SENTENCES)) {
      topics.push(await longTopic(workspace, language, sentence))
    }

    async function expectWorkIn(cwd: string, name: string) {
      const tasks: { id: number; content: string }[] = []
      for (const content of ['Over MCP', 'In the shell']) {
        const description = `${content}, for ${name}`
        const { id } = await workspace.call('creative_create_service', { description })
        tasks.push({ id, content })
      }

      box.model.script = (turn) => work(turn, name, topics)
      const { stdout, stderr, code } = await box.ask(client, 'Take the next tasks.', { cwd })
      expect({ stdout, code }, stderr).toEqual({ stdout: 'Done.\n', code: 0 })

      for (const { id, content } of tasks) {
        const read = { format: 'json' } as const
        const { creatives } = await workspace.call('creative_retrieval_service', { id, ...read })
        const { topics } = await workspace.call('topic_messages', { topic_ids: id, ...read })
        expect(creatives).toMatchObject([{ progress: 1, assignee: name }])
        expect(topics[0].messages).toMatchObject([{ author: name, content }])
      }
    }

    await expectWorkIn(box.repo, client)

    await box.must(['git', 'add', '--all'])
    await box.must(['git', 'commit', '-q', '-m', 'Share the settings'])
    const second = await box.worktree('second')
    if (client === 'gemini') {
      // The others trust a repository, and Gemini CLI a folder.
      const { stderr } = await box.ask(client, 'Hello', { cwd: second })
      expect(stderr).toContain('not running in a trusted directory')
      await takePrintedStep(box, client, printed, second)
    }
    slowServerDown(box)
    await expectWorkIn(second, `${client}-second`)
  },
)
