import * as z from 'zod'
import { field, LIMITS, parametersOf, readArguments } from '../../../../domain/core/index.js'
import { PleachError } from '../../../../ports/index.js'
import { CLIENT_NAMES, type Connected } from '../host.js'
import type { Subcommand } from '../terminal.js'

const flags = z.lazy(() =>
  z.object({
    url: z
      .string()
      .optional()
      .describe('A server to use in place of a store, with the token in PLEACH_TOKEN'),
    trusted: field.flag("The agent's batches and imports need no approval").optional(),
    tools: field
      .nameList('Groups to list; else those that suit the client', LIMITS.tags)
      .optional(),
    max_chars: z
      .int()
      .min(1)
      .optional()
      .describe("An answer's budget; else one that suits the client"),
    brief: field.flag("Only print the brief, as the client's start-up hook has to").optional(),
  }),
)

const connect = {
  name: 'pleach connect',
  input: z.lazy(() => flags.unwrap().extend({ client: z.enum(CLIENT_NAMES) })),
}

export const connectSubcommand: Subcommand = {
  words: 'connect',
  positionals: { client: 'CLIENT' },
  summary: `Set up ${CLIENT_NAMES.join(', ')}`,
  examples: [
    'connect claude',
    'connect codex --as reviewer --trusted --tools tree,topics',
    'connect cursor --url https://pleach.example.com',
  ],
  get flags() {
    return parametersOf({ ...connect, input: flags }).properties
  },
  async run(args, terminal) {
    const { host, given } = terminal
    const { client, url, trusted, tools, max_chars, brief } = readArguments(connect, args)
    if (url !== undefined && (given.store ?? given.profile) !== undefined) {
      throw new PleachError('invalid', '--url names the server. Leave out --store and --profile.')
    }
    const token = process.env.PLEACH_TOKEN ?? ''
    const target = { ...terminal.target, ...(url !== undefined && { server: { url, token } }) }
    if (brief) {
      const text = await host.briefForHook(target, client)
      return text === '' ? undefined : terminal.out.raw(text)
    }

    // Here `--as` names the client's agent, so only the variable says who is asking.
    const asker = { ...target, as: process.env.PLEACH_AS || undefined }
    const request = { client, agent: given.as, trusted, tools, maxChars: max_chars }
    terminal.print(await host.connect(asker, request), connectedText)
  },
}

function connectedText(connected: Connected): string {
  const { title, agent, trusted, folder, store, url, files, sharing } = connected
  return [
    `${title} is connected in ${folder}, as the ${trusted ? 'trusted ' : ''}agent ${agent}.`,
    ...files.map(({ path, state }) => `  ${state.padEnd(9)}  ${path}`),
    url === undefined ? `Store: ${store}` : `Server: ${url}`,
    sharing,
  ].join('\n')
}
