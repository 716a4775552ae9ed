import type { Pool } from 'pg'

/** The service's own tables, which all tenants share. Each workspace has a schema beside them. */
export async function createTables(pool: Pool): Promise<void> {
  await pool.query(`
    CREATE TABLE IF NOT EXISTS users (
      id serial PRIMARY KEY,
      tenant text NOT NULL,
      email text NOT NULL UNIQUE,
      salt bytea NOT NULL,
      password_hash bytea NOT NULL
    );
    CREATE TABLE IF NOT EXISTS sessions (
      token_hash bytea PRIMARY KEY,
      user_id int NOT NULL REFERENCES users,
      expires_at timestamptz NOT NULL
    );
    CREATE TABLE IF NOT EXISTS quotas (
      tenant text PRIMARY KEY,
      writes_left int NOT NULL
    );
    CREATE TABLE IF NOT EXISTS orders (
      tenant text,
      reference text,
      task_id bigint NOT NULL,
      PRIMARY KEY (tenant, reference)
    );
    CREATE TABLE IF NOT EXISTS search_entries (
      tenant text,
      task_id bigint,
      words tsvector NOT NULL,
      PRIMARY KEY (tenant, task_id)
    );
    CREATE INDEX IF NOT EXISTS search_words ON search_entries USING gin (words);
    CREATE TABLE IF NOT EXISTS search_positions (
      tenant text PRIMARY KEY,
      seq bigint NOT NULL
    );
  `)
}
