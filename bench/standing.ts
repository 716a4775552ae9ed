import { show, type Timing } from './measure.js'

export interface Result extends Timing {
  readonly name: string
}

/** Our timing, the fastest peer's, and the figures of all. */
export function standingOf([own, ...peers]: readonly Result[]): {
  own: number
  fastest: number
  figures: string
} {
  const ranked = peers.toSorted((a, b) => a.median - b.median)
  if (!own || !ranked[0]) throw new Error('There is nothing to compare.')

  const others = ranked.map((peer) => `${peer.name} ${show(peer)}`).join(', ')
  return { own: own.median, fastest: ranked[0].median, figures: `${show(own)} against ${others}` }
}
