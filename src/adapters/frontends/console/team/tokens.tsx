import { Copy, KeyRound, Monitor, Plus } from 'lucide-preact'
import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { TokenPayload } from '../../../../domain/team/index.js'
import { HIDDEN } from '../../../../domain/core/index.js'
import { HAS_HOST_LOGIN } from '../api/calls.js'
import { change } from '../api/live.js'
import { useMayOperate, useViewer } from '../api/viewer.js'
import { Button } from '../parts/button.js'
import { closeDialog, confirmFirst, Dialog, FormDialog, openDialog } from '../parts/dialog.js'
import { SelectField, TextField, type Values } from '../parts/form.js'
import { nameText, Pill, When } from '../parts/labels.js'
import { Paged } from '../parts/paged.js'

export function Tokens(): VNode {
  return (
    <section class="stack">
      <header>
        <h2>Tokens and sign-ins</h2>
        {useMayOperate() && (
          <Button icon={Plus} onClick={() => openDialog(<NewTokenDialog />)}>
            New token
          </Button>
        )}
      </header>
      <Paged command="token_list" args={{}} byHand>
        {({ tokens }) =>
          tokens.length === 0 ? (
            <p class="none">
              {HAS_HOST_LOGIN
                ? 'This site has its own login. A token is only for a pleach server on the same store.'
                : 'Make a token for each agent or person who connects from another machine.'}
            </p>
          ) : (
            <ul class="list card">
              {tokens.map((token) => (
                <TokenLine key={token.id} token={token} />
              ))}
            </ul>
          )
        }
      </Paged>
    </section>
  )
}

function TokenLine({
  token: { id, actor, scope, status, browser, created_at, expires_at },
}: {
  token: TokenPayload
}): VNode {
  const revoke = (): void =>
    confirmFirst(
      `Revoke token ${id}?`,
      `Whoever uses it as ${actor} is shut out at once.`,
      'Revoke',
      () => change('token_revoke', { id }),
    )
  return (
    <li>
      <span class="badge">{browser ? <Monitor size={18} /> : <KeyRound size={18} />}</span>
      <div class="grow">
        <strong>
          <bdi>{actor}</bdi>
        </strong>{' '}
        {scope === 'read' && <Pill>read-only</Pill>}{' '}
        {status !== 'active' && <Pill tone="red">{status}</Pill>}
        <small>
          {browser ? 'Browser sign-in' : 'Token'} {id} · made <When time={created_at} />
          {status === 'active' && expires_at && (
            <>
              {' '}
              · until <When time={expires_at} />
            </>
          )}
        </small>
      </div>
      {useMayOperate() && status === 'active' && (
        <Button label={`Revoke token ${id}`} onClick={revoke}>
          Revoke
        </Button>
      )}
    </li>
  )
}

function NewTokenDialog(): VNode {
  const { team, isTeamCut } = useViewer()
  const hint = "Give each agent its own. With a person's token, it could approve its own calls."
  const actors = team.map((one) => [String(one.id), `${nameText(one)} (${one.kind})`] as const)
  const create = async (values: Values): Promise<void> => {
    const { id, token, actor } = await change('token_create', {
      for: values.text('for'),
      scope: values.text('scope') === 'read' ? 'read' : 'full',
      expires: values.text('expires') || undefined,
    })
    if (token === HIDDEN) {
      await change('token_revoke', { id })
      throw new Error('The token was lost on its way here, so it was revoked. Create another.')
    }
    openDialog(<ShownOnce token={token} actor={actor} />)
  }
  return (
    <FormDialog title="New token" submit="Create" onSubmit={create}>
      {isTeamCut ? (
        <TextField name="for" label="For" hint={`A name. ${hint}`} required />
      ) : (
        <SelectField
          name="for"
          label="For"
          hint={hint}
          options={actors}
          value={actors.at(-1)?.[0]}
        />
      )}
      <div class="pair">
        <SelectField
          name="scope"
          label="Scope"
          options={[
            ['full', 'Read and write'],
            ['read', 'Read only'],
          ]}
        />
        <SelectField
          name="expires"
          label="Works for"
          value="90d"
          options={[
            ['1d', 'A day'],
            ['30d', '30 days'],
            ['90d', '90 days'],
            ['365d', 'A year'],
            ['', 'Ever'],
          ]}
        />
      </div>
    </FormDialog>
  )
}

function ShownOnce({ token, actor }: { token: string; actor: string }): VNode {
  const [isCopied, setCopied] = useState(false)
  return (
    <Dialog title={`The token of ${actor}`}>
      <p>Copy it now. It is not shown again.</p>
      <input
        type="text"
        aria-label="The token"
        readOnly
        value={token}
        onFocus={({ currentTarget }) => currentTarget.select()}
      />
      <div class="actions">
        {/* A page that came over plain HTTP from another machine has no clipboard. */}
        {isSecureContext && (
          <Button
            icon={Copy}
            look="primary"
            onClick={() => navigator.clipboard.writeText(token).then(() => setCopied(true))}
          >
            {isCopied ? 'Copied' : 'Copy'}
          </Button>
        )}
        <Button onClick={closeDialog}>Done</Button>
      </div>
    </Dialog>
  )
}
