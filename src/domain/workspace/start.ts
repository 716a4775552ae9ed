import type { Store } from '../../ports/index.js'
import type { Command } from '../commands/command.js'
import { checkCommandNames } from '../commands/registry.js'
import type { Services } from '../commands/scope.js'
import { enrolOwner, hasOwner } from '../team/enrol.js'
import { COMMANDS, SCHEMA } from './catalog.js'
import { type Parts, runCall } from './pipeline.js'
import { toRefusal } from './refusals.js'
import { Waiting } from './waiting.js'
import { typedCall, type Workspace } from './workspace.js'

export interface Setup<Own extends Command> {
  readonly store: Store
  readonly services: Services
  readonly commands: readonly Own[]
}

/** Opens the store and, on its first use, creates the owner. */
export async function startWorkspace<Own extends Command>({
  store,
  services,
  commands: own,
}: Setup<Own>): Promise<Workspace<Own>> {
  const commands = [...COMMANDS, ...own]
  checkCommandNames(commands)
  try {
    await store.open(SCHEMA)
    if (!(await store.read(hasOwner)))
      await store.write((tx) => enrolOwner(tx, services.clock.now()))
  } catch (error) {
    await store.close()
    throw toRefusal(error)
  }

  const parts: Parts = { store, services, commands, waiting: new Waiting(store, services.clock) }
  const running = new Set<Promise<unknown>>()

  const view = (actor: string | undefined): Workspace<Own> => ({
    commands,
    call: typedCall<Own>((name, args, options = {}) => {
      const answer = runCall(parts, { name, args, actor, options }).finally(() =>
        running.delete(answer),
      )
      running.add(answer)
      return answer
    }),
    as: (other) => view(String(other)),
    async close() {
      parts.waiting.end()
      await Promise.allSettled(running)
      await store.close()
    },
  })
  return view(undefined)
}
