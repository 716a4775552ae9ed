import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { Button } from './button.js'

/**
 * What a person is about to agree to can change while they read it. This gives a warning from then
 * on, until they say that they have read it again.
 */
export function useChangeWarning(stamp: string | number): VNode | undefined {
  const [read, setRead] = useState(stamp)
  if (read === stamp) return undefined
  return (
    <div class="notice warning" role="alert">
      <span>This changed while it was on your screen.</span>
      <Button onClick={() => setRead(stamp)}>I have read it again</Button>
    </div>
  )
}
