import type { VNode } from 'preact'
import { change } from '../api/live.js'
import { useLive } from '../api/use-live.js'
import { closeAfter, Dialog } from '../parts/dialog.js'
import { Diff } from '../parts/diff.js'
import { Form } from '../parts/form.js'
import { Pending } from '../parts/states.js'
import { tell } from '../parts/toasts.js'
import { mayEdit } from './marks.js'

const ONCE = { paused: true }

/** The text of one version, beside the one before it and the present one. */
export function VersionDialog({ id, version }: { id: number; version: number }): VNode {
  const present = useLive('creative_detail', { id })
  const then = useLive('creative_version', { id, version }, ONCE)
  const earlier = useLive('creative_version', { id, version: Math.max(1, version - 1) }, ONCE)
  const title = `Version ${version} of #${id}`
  if (!present.answer || !then.answer || !earlier.answer) {
    return (
      <Dialog title={title}>
        <Pending refusal={present.refusal ?? then.refusal ?? earlier.refusal} />
      </Dialog>
    )
  }

  const { description } = then.answer
  const shown = present.answer
  const isPresent = shown.description === description
  const restore = async (): Promise<void> => {
    const restored = await change('creative_revert', { id, version, if_version: shown.version })
    tell(`Restored the text of version ${version}.`, () =>
      change('creative_revert', { id, version: shown.version, if_version: restored.version }),
    )
  }
  return (
    <Dialog title={title}>
      <div class="comparison">
        <h3>{version === 1 ? 'The first text' : 'What this version changed'}</h3>
        <Diff before={version === 1 ? '' : earlier.answer.description} after={description} />
        {isPresent ? (
          <p class="muted">This is the present text.</p>
        ) : (
          <>
            <h3>From the present text back to this one</h3>
            <Diff before={shown.description} after={description} />
            {mayEdit(shown) && (
              <Form submit="Restore this text" onSubmit={() => closeAfter(restore)} />
            )}
          </>
        )}
      </div>
    </Dialog>
  )
}
