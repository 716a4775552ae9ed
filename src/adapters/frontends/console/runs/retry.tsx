import { RotateCcw } from 'lucide-preact'
import type { VNode } from 'preact'
import type { RunPayload } from '../../../../domain/scripts/index.js'
import { change } from '../api/live.js'
import { useMay } from '../api/viewer.js'
import { Button } from '../parts/button.js'
import { FormDialog, openDialog } from '../parts/dialog.js'
import { SelectField } from '../parts/form.js'

/** From the step that failed, or from the one given. It asks first if there is more to say than that. */
export function RetryButton({ run, step }: { run: RunPayload; step?: number }): VNode | null {
  const { version, newest_version: newest, attempt = 1 } = run
  if (!useMay('read') || newest === undefined) return null

  const retry = (chosen: number) =>
    change('run_retry', { run: run.run, attempt, version: chosen, from_step: step })
  const dialog = (
    <FormDialog
      title={`Retry run ${run.run}${step ? ` from step ${step}` : ''}`}
      submit="Retry"
      onSubmit={(values) => retry(Number(values.text('version') || version))}
    >
      <p>
        {step
          ? `Step ${step} is done again, even if it went well.`
          : 'The step that failed is done again.'}{' '}
        What the other steps did is not.
      </p>
      {newest !== version && (
        <SelectField
          name="version"
          label="Version of the script"
          hint="It has changed since the run failed."
          options={[
            [String(newest), `${newest}, the newest`],
            [String(version), `${version}, which failed`],
          ]}
        />
      )}
    </FormDialog>
  )
  return (
    <Button
      icon={RotateCcw}
      look={step ? undefined : 'primary'}
      onClick={() => (step || newest !== version ? openDialog(dialog) : retry(version))}
    >
      {step ? 'Retry from this step' : 'Retry'}
    </Button>
  )
}
