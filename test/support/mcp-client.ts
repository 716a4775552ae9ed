import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { Client as Sdk1Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport as Sdk1Stdio } from '@modelcontextprotocol/sdk/client/stdio.js'
import { StreamableHTTPClientTransport as Sdk1Http } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js'
import { onTestFinished } from 'vitest'

export const MODERN = '2026-07-28'

/** How the official client is run. A test that names none gets that of SDK 1. */
export const MODES = [MODERN, 'legacy'] as const
export type Mode = (typeof MODES)[number] | 'auto' | 'SDK 1'

export const stdioTransport = (server, mode: Mode = 'SDK 1') =>
  mode === 'SDK 1' ? new Sdk1Stdio(server) : new StdioClientTransport(server)

export const httpTransport = (url: URL, options, mode: Mode = 'SDK 1') =>
  mode === 'SDK 1' ? new Sdk1Http(url, options) : new StreamableHTTPClientTransport(url, options)

function clientOf(mode: Mode, person) {
  const info = { name: 'test', version: '1' }
  const capabilities = person ? { elicitation: {} } : {}
  const client =
    mode === 'SDK 1'
      ? new Sdk1Client(info, { capabilities })
      : new Client(info, {
          capabilities,
          versionNegotiation: { mode: mode === MODERN ? { pin: mode } : mode },
        })
  const elicitation = mode === 'SDK 1' ? ElicitRequestSchema : 'elicitation/create'
  if (person) client.setRequestHandler(elicitation, ({ params }) => person(params))
  return client
}

/** The official client, closed after the test. */
export async function connect(transport, person?, mode: Mode = 'SDK 1') {
  const client = clientOf(mode, person)
  await client.connect(transport)
  onTestFinished(() => client.close())

  async function textOf(name: string, args: object, isError: boolean) {
    const result = await client.callTool({ name, arguments: { ...args } })
    const [block, ...others] = result.content
    if (others.length > 0 || Boolean(result.isError) !== isError) {
      throw new Error(`${name} answered ${JSON.stringify(result).slice(0, 500)}`)
    }
    return block.text
  }

  return {
    client,
    tools: async () => (await client.listTools()).tools,
    text: (name: string, args = {}) => textOf(name, args, false),
    call: async (name: string, args = {}) => JSON.parse(await textOf(name, args, false)),
    refusal: async (name: string, args = {}) => JSON.parse(await textOf(name, args, true)),
  }
}
