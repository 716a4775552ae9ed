import { createHash, randomBytes } from 'node:crypto'
import type { Pool } from 'pg'

export interface Session {
  readonly user_id: number
  readonly tenant: string
}

/** Gives the token, of which only a hash is kept. */
export async function startSession(pool: Pool, userId: number): Promise<string> {
  const token = randomBytes(32).toString('base64url')
  await pool.query(`INSERT INTO sessions VALUES ($1, $2, now() + interval '1 day')`, [
    hashOf(token),
    userId,
  ])
  return token
}

export async function sessionOf(pool: Pool, request: Request): Promise<Session | undefined> {
  const token = request.headers.get('Authorization')?.replace(/^Bearer /i, '') ?? ''
  const { rows } = await pool.query<Session>(
    `SELECT user_id, tenant FROM sessions JOIN users ON users.id = user_id
     WHERE token_hash = $1 AND expires_at > now()`,
    [hashOf(token)],
  )
  return rows[0]
}

function hashOf(token: string): Buffer {
  return createHash('sha256').update(token).digest()
}
