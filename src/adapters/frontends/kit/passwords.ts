/** A store's URL as it may be shown or saved. Any other than a Postgres one stays as it is. */
export function withoutPassword(store: string): string {
  if (!/^postgres(ql)?:/i.test(store)) return store

  const [, address = store, query = ''] = /^(.*?)\?(\w+=.*)$/s.exec(store) ?? []
  const kept = query.split('&').filter((pair) => pair !== '' && !/^\w*password=/i.test(pair))
  // Up to the last @, since a password may hold one that was not encoded.
  const bare = address.replace(/^(\w+:\/\/[^:/]*):.*@/s, '$1@')
  return kept.length > 0 ? `${bare}?${kept.join('&')}` : bare
}

/** For a text that may quote a URL which was typed in the wrong place, even one cut short. */
export function withoutPasswords(text: string): string {
  return text.replace(/postgres(ql)?:\/\/[^\s"\\]+/gi, (url) =>
    withoutPassword(url).replace(/^(\w+:\/\/[^:/@]*):[^@]*…/, '$1…'),
  )
}
