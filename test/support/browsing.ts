export const idsOf = (rows) => rows.map(({ id }) => id)

export const sorted = (values) => values.toSorted((a, b) => (a < b ? -1 : 1))

export async function allPages(who, name, args) {
  const rows = []
  let cursor
  do {
    const page = await who.call(name, { ...args, cursor })
    rows.push(...page.creatives)
    cursor = page.next_cursor
  } while (cursor)
  return rows
}

export const picture = async (who, under?) =>
  sorted((await who.call('creative_blockings', { under })).creatives.map(({ title }) => title))
