import { defineCommand, formatNumber, LIMITS, VERSION } from '../../core/index.js'

export const AUTHORING_PACK_URI = 'pleach://authoring-pack'

const file = (path: string, content: string) =>
  `\`${path}\`\n\n\`\`\`${path.split('.').at(-1)}\n${content}\n\`\`\``

export const CONTEXT_TYPES = `interface Context {
  /** Any tool, with its own arguments. A refusal is thrown, with code and details. A tool that has a format gives data only with format: 'json'. */
  call(tool: string, args?: object): Promise<any>
  /**
   * A path under a connection's base_url. A body that is not a string is sent as JSON. Any status
   * is an answer.
   */
  http(connection: string, path: string, options?: { method?: string; headers?: Record<string, string>; body?: unknown }):
    Promise<{ status: number; ok: boolean; headers: Record<string, string>; body: string; json?: any }>
  /** Milliseconds, or '500ms', '30s', '2h', '1d'. */
  sleep(time: number | string): Promise<void>
  /** Posts the question, in an inbox unless a topic is given, and resolves to a person's answer. */
  ask(question: string, options?: { topic_id?: number; choices?: string[] }): Promise<string>
  files: {
    put(store: string, name: string, text: string): Promise<{ size: number }>
    get(store: string, name: string): Promise<string>
    list(store: string, after?: string): Promise<{ files: { name: string; size: number }[] }>
    remove(store: string, name: string): Promise<unknown>
  }
  /** Goes into the run's journal, which the history command shows. */
  log(...values: unknown[]): Promise<void>
}`

export const AUTHORING_PACK = `# Writing scripts for pleach ${VERSION}

A folder holds entities, one in each file. \`apply\` checks them all and applies all or nothing; with
\`dry-run\` it only checks. Then \`run\` starts a script, and \`history\` says what it did.

| File | Is |
| --- | --- |
| \`scripts/NAME.ts\` or \`.js\` | \`export default async (input, ctx) => result\` |
| \`connections/NAME.json\` | A service that scripts may call |
| \`triggers/NAME.json\` | What starts a script |
| \`stores/NAME.json\` | A named file store: \`{}\` |

A name is 1 to 64 of a-z, 0-9, - and _. A folder holds up to ${LIMITS.folderFiles.max} files, of ${formatNumber(LIMITS.folderFileBytes.max)} bytes
each and ${formatNumber(LIMITS.folderBytes.max)} in all.

## An example

${file(
  'scripts/on-order.ts',
  `export default async (input: { order: string }, ctx: Context) => {
  const order = await ctx.http('shop', \`/orders/\${encodeURIComponent(input.order)}\`)
  if (!order.ok) throw new Error(\`The shop answered \${order.status}\`)
  const { id } = await ctx.call('creative_create_service', { description: \`Pack order \${input.order}\`, tags: 'order' })
  await ctx.files.put('reports', \`\${id}.json\`, order.body)
  return { id, status: order.status }
}`,
)}

${file('connections/shop.json', '{ "base_url": "https://shop.example.com/api", "headers": { "Authorization": "Bearer {credential}" }, "credential": "", "actors": ["builder"] }')}

${file('triggers/orders.json', '{ "script": "on-order", "on": "webhook" }')}

${file('stores/reports.json', '{}')}

## ctx

A script has no imports, timers, files or network of its own. Its input and result are JSON.

\`\`\`ts
${CONTEXT_TYPES}
\`\`\`

An error that the script does not catch fails the run, which \`history\` then shows. \`run_retry\` takes the
failed step again and repeats no other, also with a fixed script if that still makes the earlier calls.

## Tasks, agents and people

\`pleach tool list\` and \`pleach tool info NAME\`, or \`meta_tool\`, give every tool with its arguments.
\`inspect RUN STEP\` shows what a call answered.

| To | Write |
| --- | --- |
| File a task, which is called a Creative | \`ctx.call('creative_create_service', { description, parent_id, tags })\`. The first line is its title. The \`id\` in the answer is also that of its Main topic |
| Hand it to an agent | \`ctx.call('topic_message_create', { topic_id: id, content: '@builder …' })\`. The agent's turn holds the topic's messages and the title, not the description. \`dispatched\` in the answer is empty if there is no such agent; an operator adds one with \`pleach actor add\` |
| Ask a person | \`ctx.ask('…')\`. \`sessions\` lists the questions. A person answers, with one of the \`choices\` or any other text: in the console, with \`pleach answer\`, or by giving \`continue\` the \`question\`'s number and an \`answer\`; a message in the topic does not count |

## How runs behave

- Each ctx call is journaled. After a pause or a crash the script starts again from its first line, and gets the journaled answers. \`Date\` and \`Math.random\` replay too.
- A \`ctx.call\` happens exactly once. An HTTP write whose outcome was lost parks the run, and is sent again only by \`continue\`.
- Calls are carried out one at a time, in the order in which they were made, also under \`Promise.all\`. So \`Promise.race\` is won by the first.
- A run may do only what both the script's author and its starter may. It waits for approval if either would. If they differ, it sees no private message, and cannot call tools about turns, cron jobs, scripts or one's own messages.
- A script has 128 MB, 5 s between two calls, and ${formatNumber(LIMITS.runSteps.max)} calls. Runs and turns that start each other are a chain, which ends with a notice at ${LIMITS.chainDepth.max} in a row or ${formatNumber(LIMITS.chainTotal.max)} in all.
- With \`debug\` a run pauses before each call. \`position\` shows where, and \`continue\` takes a step.

## Connections

Leave \`credential\` blank; \`{credential}\` in a header stands for it. An operator enters it in the
console, or with \`pleach credential_set\`. A connection works once an
operator has applied it, enabled it or entered its credential. Only operators may use it, and those
that the optional \`actors\` names. Changing its origin or headers disables it and clears the
credential. Try it with \`probe\`.

## Triggers

A trigger's run starts as the trigger's author.

| \`on\` | Also takes | The script's input |
| --- | --- | --- |
| \`cron\` | \`schedule\`, \`timezone\`, \`input\` | \`input\`, or \`{ at }\` |
| \`webhook\` | Nothing. \`describe\` gives its path on \`pleach serve\`. A POST there needs no token, and is answered at once with \`{ run, status }\` | The body, unchecked: parsed if it is JSON, else text |
| \`message\` | \`topic_id\`, \`contains\` | \`{ id, topic_id, creative_id, author, content }\` of a public message |
| \`completed\` | \`under\` | \`{ id, title, parent_id }\` of a Creative that became done |
`

export const authoringPack = defineCommand({
  name: 'authoring-pack',
  description: 'How to write a folder of scripts. Read it first.',
  group: 'scripts',
  input: {},
  kind: 'read',
  run: async () => AUTHORING_PACK,
})
