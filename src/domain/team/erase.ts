import { PleachError, type Reader } from '../../ports/index.js'
import {
  allActors,
  findActor,
  isDeactivated,
  OWNER_ID,
  requireOperator,
  type StoredActor,
} from '../access/index.js'
import {
  type AlsoErased,
  alsoErasedLines,
  counted,
  defineCommand,
  erase,
  erasedPerson,
  Erasure,
  field,
  foldText,
  type InputOf,
  LIMITS,
  type Module,
  quoted,
  step,
  writeOrRehearse,
  type WriteScope,
} from '../core/index.js'
import { requireManaged } from './checks.js'

/** It holds nothing that the person went by, since it may be kept or logged. */
export interface ActorErasure {
  readonly success: true
  readonly dry_run: boolean
  readonly id: number
  /** The name that stands for them afterwards. */
  readonly name: string
  readonly message_count: number
  readonly also: AlsoErased
  /** How many texts that others wrote still have their bare name. */
  readonly still_named: number
  readonly warnings?: readonly string[]
}

const input = () => ({
  actor: field.actorRef('Who is erased'),
  writings: field.flag('Also erase all that they wrote').optional(),
  aliases: field
    .nameList(`More words for them, to replace in everyone's text: "Ana,Ms Silva"`, LIMITS.aliases)
    .optional(),
  dry_run: field.flag('Only say what would happen').optional(),
})

export const eraseCommand = (modules: () => readonly Module[]) =>
  defineCommand({
    name: 'actor_erase',
    description:
      'Erase a deactivated person for good: their name, email, display name and external id, and if ' +
      'asked all that they wrote. For operators.',
    reach: 'person',
    destructive: true,
    grows: [{ with: 'workspace', why: 'It looks everywhere for the name.' }],
    input,
    kind: 'outside',
    readOnly: false,
    abortable: true,
    run: (args, outside) =>
      writeOrRehearse(outside, args.dry_run ?? false, (scope) =>
        eraseActor(scope, modules(), args),
      ),
    render: ({ id, name, dry_run, message_count, also }) =>
      [
        dry_run
          ? `A dry run of erasing actor ${id}, who would be ${name}. Nothing was changed.`
          : `Erased actor ${id}, who is now ${name}.`,
        ...(message_count > 0 ? [`- Their messages: ${message_count}`] : []),
        ...alsoErasedLines(also),
        'Earlier backups, and any copy that an upgrade made, still hold it all.',
      ].join('\n'),
  })

async function eraseActor(
  scope: WriteScope,
  modules: readonly Module[],
  args: InputOf<ReturnType<typeof input>>,
): Promise<ActorErasure> {
  const { writings = false, aliases = [], dry_run = false } = args
  requireOperator(scope.actor)
  const found = await requireManaged(scope, args.actor)
  checkErasable(found)
  const others = (await allActors(scope.tx)).filter((one) => one.id !== found.id)
  checkAliases(aliases, others)

  const { id, name, email, display_name, external_id } = found
  const standIn = found.erased ? name : await freeStandIn(scope.tx, id)
  const person = erasedPerson(
    { id, name, email, display_name, external_id, standIn, writings, aliases },
    others,
  )
  const erasure = new Erasure({ person })
  const also = await erase(scope, modules, erasure)

  const still_named = person.stillNamed()
  const left = `Their bare name stays in ${counted(still_named, 'text')} that others wrote. To replace it there too, give it in aliases.`
  return {
    success: true,
    dry_run,
    id,
    name: standIn,
    message_count: erasure.messageIds.size - erasure.copyIds.size,
    also,
    still_named,
    ...(still_named > 0 && { warnings: [left] }),
  }
}

function checkErasable(actor: StoredActor): void {
  const { id, name, kind } = actor
  if (id === OWNER_ID) {
    throw new PleachError(
      'conflict',
      `${name} is the workspace's owner, as whom pleach does its own work, and cannot be erased. Give that account another name and email.`,
    )
  }
  if (kind !== 'person') {
    throw new PleachError(
      'invalid',
      `${name} is an agent, and only a person can be erased. Deactivate or rename it.`,
    )
  }
  if (isDeactivated(actor)) return
  throw new PleachError('conflict', `${name} is active. Deactivate them first.`, {
    next: [step('See what that would do', 'actor_deactivate', { actor: name, dry_run: true })],
  })
}

/** A slip here would spoil everyone's text for good. */
function checkAliases(aliases: readonly string[], others: readonly StoredActor[]): void {
  for (const alias of aliases) {
    const key = foldText(alias)
    if (!/\p{L}/u.test(alias) && alias.length < 6) {
      throw new PleachError(
        'invalid',
        `The alias ${quoted(alias)} could be any number or sign. Leave it out.`,
      )
    }
    if (others.some(({ name_key, email_key }) => key === name_key || key === email_key))
      throw new PleachError('conflict', `Another actor goes by ${quoted(alias)}. Leave it out.`)
  }
}

async function freeStandIn(tx: Reader, id: number): Promise<string> {
  for (let number = 1; ; number++) {
    const name = number === 1 ? `erased-${id}` : `erased-${id}-${number}`
    const holder = await findActor(tx, name)
    if (!holder || holder.id === id) return name
  }
}
