import { X } from 'lucide-preact'
import type { VNode } from 'preact'
import { Shared, useShared } from '../shared-value.js'

const SHOWN_MS = 6000

interface Toast {
  readonly text: string
  readonly isFault?: boolean
  readonly undo?: () => Promise<unknown>
}

const toast = new Shared<Toast | undefined>(undefined)

export function tell(text: string, undo?: Toast['undo']): void {
  const shown = { text, undo }
  toast.set(shown)
  setTimeout(() => toast.value === shown && toast.set(undefined), undo ? SHOWN_MS * 2 : SHOWN_MS)
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** As an action begins, since a toast that stayed would seem to tell of that one. */
export function clearToast(): void {
  toast.set(undefined)
}

/** Runs the action. A refusal stays on the screen until it is dismissed or the next action begins. */
export async function attempt(work: () => Promise<unknown>): Promise<void> {
  clearToast()
  await work().catch((error: unknown) => toast.set({ text: messageOf(error), isFault: true }))
}

export function Toasts(): VNode {
  const shown = useShared(toast)
  return (
    <div class="toasts" role="status">
      {shown && (
        <div class={shown.isFault ? 'toast fault' : 'toast'}>
          <span>{shown.text}</span>
          {shown.undo && (
            <button onClick={() => shown.undo && void attempt(shown.undo)}>Undo</button>
          )}
          <button aria-label="Dismiss" onClick={clearToast}>
            <X size={16} />
          </button>
        </div>
      )}
    </div>
  )
}
