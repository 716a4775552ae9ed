import type { Launch, ToolCall } from '../stdio-client.js'

export const JOBS = ['Get one', 'Search', 'Ready', 'Create'] as const
export type Job = (typeof JOBS)[number]

/** A product with a project full of tasks. */
export interface Seeded {
  readonly name: string
  readonly server: Launch
  /** Its terminal command for the next work, and what that prints. */
  readonly ready?: Launch & { readonly expect: string }
  /** The call for each job that it can do. `task` counts from 1. */
  readonly calls: Partial<Record<Job, (task: number) => ToolCall>>
  /** Timed calls of each job. Few, where one takes seconds. */
  readonly rounds: number
}

export interface Peer {
  readonly name: string
  readonly version: string
  /** Writes its files into the empty folder `project`. `root` is its installed package. */
  seed(root: string, project: string, size: number): Omit<Seeded, 'name'>
}

export const NEW_TITLE = 'One more task'
