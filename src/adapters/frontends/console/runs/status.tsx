import type { VNode } from 'preact'
import type { RunStatus } from '../../../../domain/scripts/index.js'
import { Pill, type Tone } from '../parts/labels.js'

const TONES: Readonly<Record<RunStatus, Tone>> = {
  running: 'blue',
  paused: 'amber',
  waiting: 'amber',
  succeeded: 'green',
  failed: 'red',
  aborted: 'plain',
}

export function Status({ status }: { status: RunStatus }): VNode {
  return <Pill tone={TONES[status]}>{status}</Pill>
}
