import { postgresBinaries, startPostgres } from './postgres-server.js'

const SKIPPED = `
==========================================================================
 POSTGRES TESTS WERE SKIPPED: no server was named and none is installed.
 Install PostgreSQL (Debian: apt-get install postgresql), or set
 PLEACH_TEST_POSTGRES=postgres://user:password@host/database
==========================================================================
`

export default async function setup() {
  if (process.env.PLEACH_TEST_POSTGRES) return undefined
  if (!postgresBinaries()) {
    if (process.env.PLEACH_TEST_NO_SKIPS) throw new Error(SKIPPED)
    console.error(SKIPPED)
    return () => console.error(SKIPPED)
  }

  const server = await startPostgres()
  process.env.PLEACH_TEST_POSTGRES = server.url
  return () => server.remove()
}
