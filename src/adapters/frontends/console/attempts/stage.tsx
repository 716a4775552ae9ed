import type { VNode } from 'preact'
import type { AttemptStage } from '../../../../domain/tree/index.js'
import { Pill, type Tone } from '../parts/labels.js'

const STAGES: Readonly<Record<AttemptStage | 'claimed' | 'assigned', readonly [string, Tone]>> = {
  working: ['Working', 'blue'],
  checking: ['Checking', 'blue'],
  in_review: ['In review', 'amber'],
  landing: ['Landing', 'blue'],
  asking: ['Asking', 'amber'],
  landed: ['Landed', 'green'],
  failed: ['Failed', 'red'],
  abandoned: ['Stopped', 'plain'],
  claimed: ['Claimed', 'plain'],
  assigned: ['Assigned', 'plain'],
}

export function StagePill({ stage }: { stage: keyof typeof STAGES }): VNode {
  const [name, tone] = STAGES[stage]
  return <Pill tone={tone}>{name}</Pill>
}
