import { FileCode2, KeyRound, Play, Workflow } from 'lucide-preact'
import type { VNode } from 'preact'
import type { Described } from '../../../../domain/scripts/index.js'
import { change } from '../api/live.js'
import { useLive } from '../api/use-live.js'
import { useMay, useViewer } from '../api/viewer.js'
import { Button } from '../parts/button.js'
import { Dialog, FormDialog, openDialog } from '../parts/dialog.js'
import { CheckField, TextField, type Values } from '../parts/form.js'
import { Pill } from '../parts/labels.js'
import { PageHead } from '../parts/page-head.js'
import { Empty, Pending } from '../parts/states.js'
import { go, linkTo } from '../route.js'
import { type Connection, ConnectionForm } from '../waiting/connection-card.js'

/** What can be run, and the connections that it uses. */
export function Scripts(): VNode {
  const { answer, refusal } = useLive('describe', {})
  const connections =
    useLive('connection_list', useViewer().actor.operator ? {} : undefined).answer?.connections ??
    []
  const scripts =
    answer && 'entities' in answer ? answer.entities.filter(({ kind }) => kind === 'script') : []
  return (
    <>
      <PageHead title="Scripts" />
      <div class="scroller column">
        {!answer && <Pending refusal={refusal} />}
        {answer && scripts.length === 0 && (
          <Empty icon={Workflow} title="No scripts yet">
            <p>
              A script connects other systems, and survives a crash. Write a folder of scripts, or
              have an agent write it, and apply it:
            </p>
            <pre>{'pleach authoring-pack\npleach apply FOLDER'}</pre>
          </Empty>
        )}
        {scripts.length > 0 && (
          <ul class="list card">
            {scripts.map((script) => (
              <Script key={script.name} script={script} />
            ))}
          </ul>
        )}
        {connections.length > 0 && (
          <section class="stack">
            <h2>Connections</h2>
            <ul class="list card">
              {connections.map((one) => (
                <ConnectionLine key={one.name} connection={one} />
              ))}
            </ul>
          </section>
        )}
      </div>
    </>
  )
}

function Script({
  script: { name, version, author, uses, used_by, missing },
}: {
  script: Described
}): VNode {
  const start = async (values: Values): Promise<void> => {
    const { run } = await change('run', {
      script: name,
      input: values.text('input').trim() || undefined,
      debug: values.isOn('debug'),
    })
    go(linkTo('runs', run))
  }
  const dialog = (
    <FormDialog title={`Run ${name}`} submit="Run" onSubmit={start}>
      <TextField name="input" label="Input" hint="JSON, or nothing" rows={5} />
      <CheckField name="debug" label="Pause before each step" />
    </FormDialog>
  )
  return (
    <li>
      <span class="badge">
        <FileCode2 size={18} />
      </span>
      <div class="grow">
        <strong>{name}</strong>{' '}
        {missing.length > 0 && <Pill tone="red">lacks {missing.join(', ')}</Pill>}
        <small>
          {[
            `Version ${version}, by ${author}`,
            used_by.length > 0 && `started by ${used_by.join(', ')}`,
            uses.length > 0 && `uses ${uses.join(', ')}`,
          ]
            .filter(Boolean)
            .join(' · ')}
        </small>
      </div>
      {useMay('read') && (
        <Button icon={Play} label={`Run ${name}`} onClick={() => openDialog(dialog)}>
          Run
        </Button>
      )}
    </li>
  )
}

function ConnectionLine({ connection }: { connection: Connection }): VNode {
  const { name, base_url, credential, enabled } = connection
  const dialog = (
    <Dialog title={`The credential of ${name}`}>
      <ConnectionForm connection={connection} takesCredential inDialog />
    </Dialog>
  )
  return (
    <li>
      <span class="badge">
        <KeyRound size={18} />
      </span>
      <div class="grow">
        <strong>{name}</strong>{' '}
        {credential === 'missing' ? (
          <Pill tone="amber">needs its credential</Pill>
        ) : (
          !enabled && <Pill tone="amber">not enabled</Pill>
        )}
        <small>{base_url}</small>
      </div>
      {credential !== 'unneeded' && (
        <Button onClick={() => openDialog(dialog)}>
          {credential === 'set' ? 'Replace' : 'Enter'} the credential
        </Button>
      )}
    </li>
  )
}
