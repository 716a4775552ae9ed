import type { VNode } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import { signIn } from '../api/calls.js'
import { Button } from '../parts/button.js'
import { Form, TextField } from '../parts/form.js'
import { Pending } from '../parts/states.js'
import { messageOf } from '../parts/toasts.js'
import { linkTo } from '../route.js'

/** With the secret of a link, it signs in by itself. */
export function SignIn({ secret = '' }: { secret?: string }): VNode {
  const [fault, setFault] = useState('')
  useEffect(() => {
    document.title = 'Sign in · pleach'
    if (secret === '') return
    history.replaceState(null, '', linkTo('overview'))
    enter(secret).catch((error: unknown) => setFault(messageOf(error)))
  }, [secret])
  if (secret !== '' && fault === '')
    return (
      <main>
        <Pending />
      </main>
    )

  return (
    <main class="sign-in">
      <div class="card">
        <img src="console/icon.svg" alt="" width={44} height={44} />
        <h1>Sign in to pleach</h1>
        {fault && (
          <p class="notice fault" role="alert">
            {fault}
          </p>
        )}
        <p>Run this in a terminal:</p>
        <pre>pleach open</pre>
        <Form submit="Sign in" onSubmit={(values) => enter(values.text('token').trim())}>
          <TextField
            name="token"
            label="Or paste your token"
            hint='An operator makes one under Team, or with "pleach token create".'
            secret
            required
          />
        </Form>
      </div>
    </main>
  )
}

/** Under a host's login, which is made on a page of the host's. */
export function SignedOut(): VNode {
  return (
    <main class="sign-in">
      <div class="card">
        <img src="console/icon.svg" alt="" width={44} height={44} />
        <h1>You are not signed in</h1>
        <p>Sign in to the site that this page belongs to, and then try again.</p>
        <Button look="primary" onClick={() => location.reload()}>
          Try again
        </Button>
      </div>
    </main>
  )
}

/** The reload drops all that was loaded for whoever was signed in before. */
async function enter(secret: string): Promise<void> {
  await signIn(secret)
  if (location.hash.startsWith(linkTo('sign-in')))
    history.replaceState(null, '', linkTo('overview'))
  location.reload()
}
