import { isAbsolute, parse } from 'node:path'
import type { ClientName } from '../adapters/frontends/cli/host.js'
import { connectedAgents } from '../adapters/frontends/clients/connected-agents.js'
import { clientNamed, clientsOfShell, settingsIn } from '../adapters/frontends/clients/signs.js'
import { placeOf } from '../adapters/stores/location/store-url.js'

/**
 * The client whose settings, as release 1 wrote them, started this process. They spell out
 * `--as NAME --store STORE`, which must yield to a worker or a worktree, while the same flags from
 * a person must not. So all of it has to fit: Node by its whole path, the words in the order in
 * which they were written, and the record that `connect` left of that name and folder.
 */
export function clientOfEarlierSettings(argv: readonly string[]): ClientName | undefined {
  const [command, asFlag, agent, storeFlag, store = '', projectFlag, project] = argv
  const isHook = command === 'brief' && projectFlag === undefined
  const isServer = command === 'mcp' && projectFlag === '--project' && argv.includes('--max-chars')
  if (!(isHook || isServer) || asFlag !== '--as' || storeFlag !== '--store') return undefined
  if (!isAbsolute(process.argv0)) return undefined
  if (!isAbsolute(store) && !/^(dir:.|postgres(ql)?:)/i.test(store)) return undefined

  const clients = connectedAgents(placeOf(store))
    .filter((record) => record.agent === agent && (isHook || record.folder === project))
    .flatMap((record) => clientNamed(record.client) ?? [])
    // The hooks of the others named their client.
    .filter((client) => isServer || client === 'claude' || client === 'codex')
  return clientsOfShell().find((client) => clients.includes(client)) ?? clients[0]
}

/** The arguments, with release 1's `pleach brief` hook in today's words. */
export function withTodaysHook(argv: readonly string[]): readonly string[] {
  const client = argv[0] === 'brief' ? clientOfEarlierSettings(argv) : undefined
  return client ? ['connect', client, '--brief', ...argv.slice(1)] : argv
}

/** What a worker says if its program is a client whose settings keep the turn from its server. */
export function workerWarning(
  program: string | undefined,
  folder: string,
  env: Readonly<Record<string, string>>,
): string | undefined {
  const client = clientNamed(parse(program ?? '').name)
  // Codex hands on only the variables that are listed, and Gemini CLI all but secrets.
  const needed =
    client === 'codex' ? 'PLEACH_AS' : client === 'gemini' && env.PLEACH_URL && 'PLEACH_TOKEN'
  const settings = client && settingsIn(folder, client)
  if (!needed || !settings?.includes('--store') || settings.includes(needed)) return undefined
  return `The settings of ${client} here keep ${needed} from pleach's MCP server, so it cannot act as this worker. Run: pleach connect ${client}`
}
