/** Counts the calls that transactions make on the store, and the rows that they bring back. */
export function meter(store) {
  const used = { calls: 0, rows: 0 }
  const counting = (tx) =>
    new Proxy(tx, {
      get: (target, method) =>
        typeof target[method] === 'function'
          ? async (...args) => {
              const result = await target[method](...args)
              used.calls++
              used.rows += Array.isArray(result) ? result.length : 0
              return result
            }
          : target[method],
    })
  for (const kind of ['read', 'write']) {
    const begin = store[kind].bind(store)
    store[kind] = (body) => begin((tx) => body(counting(tx)))
  }
  return used
}
