import { actorsById } from '../../access/index.js'
import { counted, firstFew, type LoggedEvent } from '../../core/index.js'
import { idsIn, ofTypes, type Teller, toldOf } from '../deed.js'

const MOST_NAMED = 5

/** What is about no task, by the type of its event: the verb, and what its ids count. */
const AROUND: Readonly<Record<string, readonly [string, string] | undefined>> = {
  'creative.purged': ['purged', 'item'],
  'cron.created': ['added', 'cron job'],
  'cron.deleted': ['removed', 'cron job'],
  'drop_trigger.created': ['added', 'drop trigger'],
  'drop_trigger.deleted': ['removed', 'drop trigger'],
  'run.created': ['started', 'run'],
  'skill_version.created': ['added', 'skill version'],
}

export const tellTeam: Teller = async ({ tx }, stretch) => {
  const joinings = ofTypes(stretch, 'actor.created')
  const joined = await actorsById(tx, idsIn(joinings))
  const namesIn = ({ ids }: LoggedEvent) =>
    firstFew(
      ids.flatMap((id) => joined.get(id)?.name ?? []),
      MOST_NAMED,
    )

  return [
    ...joinings.map((event) => toldOf(event, 0, 'changed', `added ${namesIn(event)} to the team`)),
    ...ofTypes(stretch, 'share.changed').flatMap((event) =>
      event.ids.map((id) => toldOf(event, id, 'changed', 'changed who has access to it')),
    ),
    ...stretch.events.flatMap((event) => {
      const [verb, noun] = AROUND[event.type] ?? []
      return noun ? toldOf(event, 0, 'changed', `${verb} ${counted(event.ids.length, noun)}`) : []
    }),
  ].filter(({ actor_id }) => actor_id !== 0)
}
