import { foldText, idOf, VERSION } from '../../../domain/core/index.js'
import { COMMANDS, typedCall, type Workspace } from '../../../domain/workspace/index.js'
import { PleachError } from '../../../ports/index.js'
import { commandPath, post } from '../kit/wire/requests.js'
import { type Remote, serverOf } from './server.js'

const NOT_KNOWN = /^(Unknown key|There is no command) /

/** The same commands, through a server. The token says who acts, so `as` can only agree with it. */
export function openRemote(
  remote: Remote,
  as?: string,
): Pick<Workspace, 'commands' | 'call' | 'backup' | 'restore' | 'close'> {
  const taskId = idOf(process.env.PLEACH_TASK)
  const direct = typedCall<never>(async (name, args, options) =>
    post(serverOf(remote), commandPath(name), args, { taskId, ...options }),
  )
  let isChecked = as === undefined

  /** What this release knows and the server does not is no mistake of the user's. */
  const blameVersion = async (error: unknown): Promise<never> => {
    if (!(error instanceof PleachError) || !NOT_KNOWN.test(error.message)) throw error
    const server = await direct('whoami').catch(() => undefined)
    if (!server || server.version === VERSION) throw error
    throw new PleachError(
      error.code,
      `${error.message} The server runs pleach ${server.version}, and this is ${VERSION}: upgrade the older.`,
      { details: error.details },
    )
  }

  const onServer = (what: string) => () =>
    Promise.reject(
      new PleachError(
        'forbidden',
        `${what} needs the store itself, and does not work through a server. Run it where the server runs.`,
      ),
    )
  return {
    commands: COMMANDS,
    call: typedCall<never>(async (name, args, options) => {
      if (!isChecked) refuseOther((await direct('whoami')).actor, as ?? '')
      isChecked = true
      return direct(name, args, options).catch(blameVersion)
    }),
    backup: onServer('backup'),
    restore: onServer('restore'),
    close: async () => undefined,
  }
}

function refuseOther(
  { id, name, email }: { id: number; name: string; email: string | null },
  as: string,
): void {
  if ([String(id), name, email ?? name].map(foldText).includes(foldText(as))) return
  throw new PleachError(
    'forbidden',
    `On a server the token says who acts, and this one is ${name}'s. Leave --as out, or use another token.`,
  )
}
