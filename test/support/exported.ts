import { expect } from 'vitest'

/** The pages of an export, each within its budget, joined. */
export async function exported(caller, args: { id?: number; max_chars?: number } = {}) {
  let markdown = ''
  let cursor
  do {
    const page = await caller.call('creative_export', { ...args, cursor })
    expect(JSON.stringify(page).length).toBeLessThan(args.max_chars ?? 40_000)
    expect(page.truncated).toBe('next_cursor' in page)
    markdown += page.markdown
    cursor = page.next_cursor
  } while (cursor)
  return markdown
}
