// An MCP server whose one tool answers with a text of any size, to see where a client cuts.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import * as z from 'zod'

const server = new McpServer({ name: 'echo', version: '1' })
server.registerTool(
  'repeat',
  { description: 'Repeat a text.', inputSchema: { text: z.string(), times: z.number() } },
  ({ text, times }) => ({ content: [{ type: 'text', text: text.repeat(times) }] }),
)
await server.connect(new StdioServerTransport())
