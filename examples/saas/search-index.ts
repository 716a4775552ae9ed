import type { Pool } from 'pg'

/** One tenant's part of the index. Each step can be done twice, so a crash does no harm. */
export class SearchIndex {
  constructor(
    private readonly pool: Pool,
    private readonly tenant: string,
  ) {}

  /** The `seq` of the last event that it holds; none until it has been built. */
  async position(): Promise<number | undefined> {
    const { rows } = await this.query('SELECT seq FROM search_positions WHERE tenant = $1')
    return rows[0] && Number(rows[0].seq)
  }

  async setPosition(seq: number): Promise<void> {
    await this.query(
      'INSERT INTO search_positions VALUES ($1, $2) ON CONFLICT (tenant) DO UPDATE SET seq = $2',
      seq,
    )
  }

  async put(id: number, text: string): Promise<void> {
    // A tsvector holds at most 1 MB.
    await this.query(
      `INSERT INTO search_entries VALUES ($1, $2, to_tsvector('english', left($3, 100000)))
       ON CONFLICT (tenant, task_id) DO UPDATE SET words = excluded.words`,
      id,
      text,
    )
  }

  async remove(id: number): Promise<void> {
    await this.query('DELETE FROM search_entries WHERE tenant = $1 AND task_id = $2', id)
  }

  async keepOnly(ids: readonly number[]): Promise<void> {
    await this.query('DELETE FROM search_entries WHERE tenant = $1 AND task_id <> ALL ($2)', ids)
  }

  private query(text: string, ...values: unknown[]) {
    return this.pool.query(text, [this.tenant, ...values])
  }
}
