interface Visit {
  readonly node: number
  readonly order: number
  lowest: number
  nextEdge: number
}

/**
 * Names each node's strongly connected component by one of its nodes: two nodes share a name
 * when each leads to the other. Tarjan's method, with a stack of its own for long chains.
 */
export function componentsOf(edges: ReadonlyMap<number, readonly number[]>): Map<number, number> {
  const components = new Map<number, number>()
  const orders = new Map<number, number>()
  const unsettled: number[] = []
  const way: Visit[] = []
  const enter = (node: number): void => {
    way.push({ node, order: orders.size, lowest: orders.size, nextEdge: 0 })
    orders.set(node, orders.size)
    unsettled.push(node)
  }

  for (const root of edges.keys()) {
    if (!orders.has(root)) enter(root)
    for (let visit = way.at(-1); visit; visit = way.at(-1)) {
      const next = edges.get(visit.node)?.[visit.nextEdge++]
      if (next !== undefined) {
        const order = orders.get(next)
        if (order === undefined) enter(next)
        else if (!components.has(next)) visit.lowest = Math.min(visit.lowest, order)
        continue
      }

      way.pop()
      const caller = way.at(-1)
      if (caller) caller.lowest = Math.min(caller.lowest, visit.lowest)
      if (visit.lowest !== visit.order) continue
      for (const member of unsettled.splice(unsettled.lastIndexOf(visit.node)))
        components.set(member, visit.node)
    }
  }
  return components
}
