import {
  type EdgeLabel,
  Graph,
  type GraphLabel,
  layout,
  type NodeLabel,
  type Point,
} from '@dagrejs/dagre'
import type { CreativeRow } from '../../../../domain/planning/index.js'

export const BOX = { width: 196, height: 62 }

export interface Picture {
  readonly width: number
  readonly height: number
  /** By their top left corners. */
  readonly boxes: readonly (Point & { readonly row: CreativeRow })[]
  /** SVG paths, each from a blocker to what waits for it. */
  readonly arrows: readonly string[]
}

/** A picture for each chain, with what can be done first at its left.  */
export function picturesOf(rows: readonly CreativeRow[]): Picture[] {
  const chains: CreativeRow[][] = []
  const left = new Set(rows)
  for (const start of left) {
    const chain = [start]
    left.delete(start)
    for (const row of chain) {
      const linked = [...left].filter((other) => waitsFor(row, other) || waitsFor(other, row))
      for (const other of linked) left.delete(other)
      chain.push(...linked)
    }
    chains.push(chain)
  }
  return chains.map(pictureOf)
}

function waitsFor(row: CreativeRow, blocker: CreativeRow): boolean {
  return row.blocked_by?.includes(blocker.id) ?? false
}

function pictureOf(chain: readonly CreativeRow[]): Picture {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>()
  graph.setGraph({ rankdir: 'LR', nodesep: 14, ranksep: 40, marginx: 4, marginy: 4 })
  for (const row of chain) graph.setNode(String(row.id), { ...BOX })
  for (const row of chain)
    for (const blocker of chain)
      if (waitsFor(row, blocker)) graph.setEdge(String(blocker.id), String(row.id), {})
  layout(graph)

  const centreOf = (id: string): Point => ({ x: graph.node(id).x ?? 0, y: graph.node(id).y ?? 0 })
  const shifted = ({ x, y }: Point, by: number): Point => ({ x: x + by, y })
  return {
    width: graph.graph().width ?? 0,
    height: graph.graph().height ?? 0,
    boxes: chain
      .map((row) => {
        const { x, y } = centreOf(String(row.id))
        return { row, x: x - BOX.width / 2, y: y - BOX.height / 2 }
      })
      .sort((a, b) => a.x - b.x || a.y - b.y),
    arrows: graph.edges().map((edge) => {
      // Past each column that it skips, an arrow keeps to the gap that the layout left for it.
      const passed = (graph.edge(edge).points ?? []).slice(1, -1).filter((_, at) => at % 2 === 1)
      return curveThrough([
        shifted(centreOf(edge.v), BOX.width / 2),
        ...passed.flatMap((point) => [
          shifted(point, -BOX.width / 2),
          shifted(point, BOX.width / 2),
        ]),
        shifted(centreOf(edge.w), -BOX.width / 2),
      ])
    }),
  }
}

function curveThrough(points: readonly Point[]): string {
  return points
    .map((to, at) => {
      const from = points[at - 1]
      if (!from) return `M${to.x} ${to.y}`
      const middle = (from.x + to.x) / 2
      return `C${middle} ${from.y} ${middle} ${to.y} ${to.x} ${to.y}`
    })
    .join('')
    .concat('m-6 -4l6 4l-6 4')
}
