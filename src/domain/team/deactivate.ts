import { PleachError } from '../../ports/index.js'
import {
  isDeactivated,
  OWNER_ID,
  refuseDeactivated,
  refuseErased,
  requireOperator,
  saveActor,
  type StoredActor,
} from '../access/index.js'
import {
  type Actor,
  type Consequence,
  defineCommand,
  field,
  type Module,
  step,
  writeOrRehearse,
  type WriteScope,
} from '../core/index.js'
import { notify } from '../topics/index.js'
import { requireManaged } from './checks.js'
import { actorLine, payloadOf } from './payload.js'

export interface Deactivation {
  readonly success: true
  readonly dry_run: boolean
  readonly id: number
  readonly actor: string
  readonly successor: string
  readonly consequences: readonly Consequence[]
}

export const deactivateCommand = (modules: () => readonly Module[]) =>
  defineCommand({
    name: 'actor_deactivate',
    description:
      'Shut out a person or an agent, end all that acts as them, and hand what they own to a successor. ' +
      'Their name stays on what they wrote. For operators.',
    reach: 'person',
    destructive: true,
    grows: [
      {
        with: 'workspace',
        why: 'It looks everywhere for what the actor has, and ends it or hands it over.',
      },
    ],
    input: () => ({
      actor: field.actorRef('Who leaves'),
      successor: field.actorRef('Who gets their roots and open tasks; you unless given').optional(),
      dry_run: field.flag('Only say what would happen').optional(),
    }),
    kind: 'outside',
    readOnly: false,
    abortable: true,
    async run({ dry_run = false, ...names }, outside): Promise<Deactivation> {
      const answer = await writeOrRehearse(outside, dry_run, (scope) =>
        deactivate(scope, modules(), names),
      )
      return { ...answer, dry_run }
    },
    render: ({ actor, successor, consequences, dry_run }) =>
      [
        dry_run
          ? `A dry run of deactivating ${actor}. Nothing was changed.`
          : `Deactivated ${actor}.`,
        ...consequenceLines(consequences, successor),
      ].join('\n'),
  })

export const reactivateActor = defineCommand({
  name: 'actor_reactivate',
  description:
    'Let a deactivated actor back in, with the settings, shares and inbox that it had. ' +
    'What was ended or handed over does not come back. For operators.',
  reach: 'person',
  input: () => ({ actor: field.actorRef('Its id, email or name') }),
  kind: 'write',
  async run({ actor: reference }, scope) {
    requireOperator(scope.actor)
    const found = await requireManaged(scope, reference)
    refuseErased(found)
    if (!isDeactivated(found)) throw new PleachError('conflict', `${found.name} is active already.`)

    const back = { ...found, deactivated_at: 0 }
    await saveActor(scope.tx, back)
    return {
      success: true,
      ...payloadOf(back),
      warnings: [
        `What was handed over stays with the successor, and what was ended stays ended. To reach a server, ${back.name} needs a new token.`,
      ],
    }
  },
  render: (actor) => `Reactivated ${actorLine(actor)}`,
})

async function deactivate(
  scope: WriteScope,
  modules: readonly Module[],
  names: { actor: string; successor?: string },
): Promise<Omit<Deactivation, 'dry_run'>> {
  const { tx, actor, now } = scope
  requireOperator(actor)
  const found = await requireManaged(scope, names.actor)
  checkLeaver(found, actor)
  const successor = await requireManaged(scope, names.successor ?? String(actor.id))
  checkSuccessor(successor, found)

  const leaver = { ...found, deactivated_at: now }
  await saveActor(tx, leaver)
  const consequences: Consequence[] = []
  for (const module of modules) {
    const share = (await module.deactivate?.(scope, { leaver, successor })) ?? []
    consequences.push(...share.filter(({ count }) => count > 0))
  }

  const lead = `${actor.name} deactivated ${leaver.name}, and you are the successor.`
  if (successor.id !== actor.id)
    await notify(scope, [successor], [lead, ...consequenceLines(consequences, 'you')].join('\n'))
  return {
    success: true,
    id: leaver.id,
    actor: leaver.name,
    successor: successor.name,
    consequences,
  }
}

/** The owner and the caller both stay, so the workspace keeps an operator who can get in. */
function checkLeaver(leaver: StoredActor, caller: Actor): void {
  if (leaver.id === OWNER_ID) {
    throw new PleachError(
      'conflict',
      `${leaver.name} is the workspace's owner, as whom pleach does its own work, and cannot be deactivated. ` +
        "To pass that account on, revoke its tokens and give it the next person's name.",
      { next: [step('See its tokens', 'token_list')] },
    )
  }
  if (leaver.id === caller.id)
    throw new PleachError('conflict', 'You cannot deactivate yourself. Ask another operator.')
  if (isDeactivated(leaver))
    throw new PleachError('conflict', `${leaver.name} is deactivated already.`)
}

function checkSuccessor(successor: StoredActor, leaver: StoredActor): void {
  if (successor.id === leaver.id)
    throw new PleachError('invalid', `${leaver.name} cannot be their own successor. Name another.`)
  refuseDeactivated(successor)
  if (leaver.kind === 'person' && successor.kind === 'agent') {
    throw new PleachError(
      'invalid',
      `${successor.name} is an agent, and only a person can own what ${leaver.name} owns. Name a person.`,
    )
  }
}

function consequenceLines(consequences: readonly Consequence[], successor: string): string[] {
  const headings = { handed_over: `Handed to ${successor}`, ended: 'Ended', kept: 'Kept' }
  return Object.entries(headings).flatMap(([fate, heading]) =>
    consequences.filter((one) => one.fate === fate).map(({ text }) => `- ${heading}: ${text}`),
  )
}
