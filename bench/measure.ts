export interface Timing {
  readonly median: number
  readonly p95: number
}

export type Target =
  { readonly atMost: number } | { readonly atLeast: number } | { readonly under: number }

export interface Outcome {
  /** What was measured, or else why nothing was. */
  readonly figures: string
  readonly ratio: number | undefined
}

/** One line of the report: a ratio against its target. */
export type Row = { readonly group: string; readonly work: string } & Outcome & Target

export type Work = (round: number) => unknown

/** Times both sides in turns, so that a busy moment of the machine slows both alike. */
export async function interleave(a: Work, b: Work, rounds: number): Promise<[Timing, Timing]> {
  const warmUp = Math.ceil(rounds / 5)
  const times: [number[], number[]] = [[], []]
  for (let round = 0; round < warmUp + rounds; round++) {
    for (const side of round % 2 === 0 ? ([0, 1] as const) : ([1, 0] as const)) {
      const time = await timeOf(() => (side === 0 ? a : b)(round))
      if (round >= warmUp) times[side].push(time)
    }
  }
  return [timingOf(times[0]), timingOf(times[1])]
}

export async function timeOf(work: () => unknown): Promise<number> {
  const start = performance.now()
  await work()
  return performance.now() - start
}

export function timingOf(times: readonly number[]): Timing {
  const sorted = times.toSorted((x, y) => x - y)
  const at = (share: number) =>
    sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * share))] ?? NaN
  return { median: at(0.5), p95: at(0.95) }
}

export function ratioOf([measured, base]: readonly [Timing, Timing]): Outcome {
  return {
    figures: `${show(measured)} against ${show(base)}`,
    ratio: measured.median / base.median,
  }
}

export function rowOf(
  group: string,
  work: string,
  timings: readonly [Timing, Timing],
  atMost: number,
): Row {
  return { group, work, ...ratioOf(timings), atMost }
}

export function unmeasured(group: string, work: string, why: string, target: Target): Row {
  return { group, work, figures: why, ratio: undefined, ...target }
}

export function show({ median, p95 }: Timing): string {
  const digits = median < 10 ? 2 : 0
  return `${median.toFixed(digits)} (${p95.toFixed(digits)})`
}
