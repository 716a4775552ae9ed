import { realpathSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { ClientName, ClientSandbox, Script } from './sandbox.js'

type Env = Record<string, string | undefined>
type Asking = { flags?: string[]; say?: string[]; env?: Env }

/** Lets a client run `node` to write in the home, and gives the arguments for that. */
export const ALLOW_NODE = {
  claude: () => ['--allowedTools', 'Bash(node *)'],
  codex: ({ home }: ClientSandbox) => ['--add-dir', home],
  gemini({ root }: ClientSandbox) {
    const rule =
      'toolName = "run_shell_command"\ncommandPrefix = "node"\ndecision = "allow"\npriority = 100'
    writeFileSync(join(root, 'node.toml'), `[[rule]]\n${rule}\n`)
    return ['--policy', join(root, 'node.toml')]
  },
  opencode({ repo }: ClientSandbox) {
    writeFileSync(
      join(repo, 'opencode.json'),
      JSON.stringify({ permission: { bash: { 'node *': 'allow' } } }),
    )
    return []
  },
}

/** A topic in which to ask an agent, and `pleach work --agent` to answer there. */
export async function workerOf(box: ClientSandbox, client: ClientName, name: string = client) {
  // By its path, since a test may take it off the PATH.
  const program = realpathSync(join(box.bin, 'pleach'))
  const pleach = (...args: string[]) => box.must([program, ...args])
  await pleach('actor', 'add', name, '--agent')
  const topic = String(JSON.parse(await pleach('add', 'Write the notes', '--json')).id)

  const usual = ['--drain', '--json', '--timeout', '2m']
  const words = (flags: string[] = []) => [program, 'work', '--agent', client, ...usual, ...flags]
  const say = (text: string, ...flags: string[]) =>
    pleach('say', topic, `@${name} ${text}`, ...flags)

  return {
    topic,
    pleach,
    words,
    say,

    /** Posts, and starts a worker that ends when it has answered. */
    async ask(text: string, script: Script, asking: Asking = {}) {
      await say(text, ...(asking.say ?? []))
      box.model.script = script
      const { code, stdout, stderr } = await box.run(words(asking.flags), { env: asking.env })
      if (code !== 0 || JSON.parse(stdout).done !== 1) throw new Error(`${stdout}${stderr}`)
      return { log: stderr, report: JSON.parse(stdout), turn: box.model.turns.at(-1) }
    },

    async messages() {
      const args = ['--topic-ids', topic, '--include-system', '--format', 'json', '--json']
      return JSON.parse(await pleach('topic_messages', ...args)).topics[0].messages
    },
  }
}
