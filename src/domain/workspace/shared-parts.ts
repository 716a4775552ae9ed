import { PleachError } from '../../ports/index.js'
import type { Services } from '../core/index.js'
import type { Parts } from './parts.js'

export function notInTransaction(name: string, why: string): PleachError {
  return new PleachError(
    'invalid',
    `${name} cannot be part of a transaction, since it ${why}. Make the call before or after it.`,
  )
}

/**
 * The workspace as a call in a shared transaction sees it. What would be told after the call's own
 * commit goes into `news`, and what could not be rolled back is refused.
 */
export function sharedParts(parts: Parts, name: string, news: (() => void)[]): Parts {
  const { modules, onChange } = parts
  const refuse = (why: string) => (): Promise<never> => Promise.reject(notInTransaction(name, why))

  return {
    ...parts,
    services: withoutEffects(parts.services, refuse),
    onChange: onChange && ((change) => news.push(() => onChange(change))),
    tidyEvents: () => news.push(parts.tidyEvents),
    waiting: {
      isEnded: false,
      async until({ seconds }, attempt) {
        const value = await attempt()
        if (value === undefined && seconds > 0) throw notInTransaction(name, 'would have to wait')
        return value
      },
    },
    modules: {
      all: modules.all,
      events: modules.events,
      aroundWrites: modules.aroundWrites,
      afterCommit: (happened) => news.push(() => modules.afterCommit(happened)),
      tick: refuse('does the timed work'),
      carryOn: refuse('carries runs on'),
    },
  }
}

function withoutEffects(
  services: Services,
  refuse: (why: string) => () => Promise<never>,
): Services {
  const { quarantine, ...skills } = services.skills
  const changeFiles = refuse('changes files')
  return {
    ...services,
    network: { send: refuse('sends a request') },
    skills: {
      ...skills,
      quarantine: quarantine && {
        list: () => quarantine.list(),
        read: (name) => quarantine.read(name),
        write: changeFiles,
        promote: changeFiles,
        discard: changeFiles,
      },
    },
  }
}
