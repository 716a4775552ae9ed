/** What `pleach mcp` reads from its environment, and so what a client has to hand on to it. */
export const SERVER_VARIABLES = [
  'PLEACH_AS',
  'PLEACH_TASK',
  'PLEACH_CREATIVE',
  'PLEACH_STORE',
  'PLEACH_URL',
  'PLEACH_TOKEN',
  'PLEACH_SECRET_KEY',
  'PLEACH_CLAIM_LAPSE',
  'PLEACH_DEBUG',
  'PGPASSWORD',
  'PGPASSFILE',
  'PGUSER',
  'PGHOST',
  'PGPORT',
  'PGDATABASE',
  'PGSSLMODE',
  'XDG_CONFIG_HOME',
]

/**
 * For a variable that is not set, a client hands on an empty text or the placeholder of its
 * settings. Even the first does harm: with any PGPASSWORD, `~/.pgpass` is not read.
 */
export function dropUnsetVariables(env: NodeJS.ProcessEnv): void {
  for (const name of SERVER_VARIABLES) {
    if (['', `\${${name}:-}`, `\${env:${name}}`].includes(env[name] ?? '')) delete env[name]
  }
}
