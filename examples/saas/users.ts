import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto'
import type { Pool } from 'pg'
import { postgresClient } from 'pleach/postgres'
import type { Tenant } from './tenants.js'

export interface Credentials {
  readonly email: string
  readonly password: string
}

/** The user and their actor are made together. The actor's `external_id` is the user's id. */
export async function addUser(
  tenant: Tenant,
  name: string,
  { email, password }: Credentials,
): Promise<void> {
  const salt = randomBytes(16)
  const hash = await hashOf(password, salt)

  await tenant.workspace.as('owner').transaction(async (tx) => {
    const { rows } = await postgresClient(tx).query<{ id: number }>(
      `INSERT INTO users (tenant, email, salt, password_hash) VALUES ($1, $2, $3, $4)
       ON CONFLICT DO NOTHING RETURNING id`,
      [tenant.name, email, salt, hash],
    )
    const [added] = rows
    if (added) await tx.call('actor_add', { name, kind: 'person', external_id: String(added.id) })
  })
}

/** The id of the user who has this email and password. */
export async function checkPassword(
  pool: Pool,
  { email, password }: Credentials,
): Promise<number | undefined> {
  const { rows } = await pool.query<{ id: number; salt: Buffer; password_hash: Buffer }>(
    'SELECT id, salt, password_hash FROM users WHERE email = $1',
    [email],
  )
  const [user] = rows
  // An unknown email takes as long as a wrong password.
  const hash = await hashOf(password, user?.salt ?? randomBytes(16))
  return user && timingSafeEqual(hash, user.password_hash) ? user.id : undefined
}

function hashOf(password: string, salt: Buffer): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    scrypt(password, salt, 32, (error, hash) => (error ? reject(error) : resolve(hash)))
  })
}
