import { treeWorkspace } from './creative-calls.js'

export const BASE = 'b'.repeat(40)
export const WORK = 'c'.repeat(40)
export const MERGE = 'd'.repeat(40)

/** A workspace with an agent whose worker takes attempts through their steps, with no git. */
export async function contextWorkspace() {
  const w = await treeWorkspace()
  const bot = await w.agent('bot', { trusted: true })
  const policy = { place: 'here', into: 'main', review: 'none', has_check: true }

  const take = async (under: number, more = {}) => {
    const { attempt, token } = await bot.call('attempt_next', { ...policy, under, ...more })
    const report = (outcome: string, rest = {}) =>
      bot.call('attempt_report', { id: attempt.id, token, outcome, ...rest })
    const submit = async (words = 'Done.', checked = {}) => {
      await report('worked', { commit: WORK, base: BASE, changed: true, report: words })
      await report('checked', { commit: WORK, passed: true, ...checked })
    }
    return { attempt, report, submit }
  }

  const land = async (id: number, words: string) => {
    await (await take(id)).submit(words)
    const { report } = await take(id)
    await report('merged_check', { commit: MERGE, passed: true })
    await report('landed', { commit: MERGE })
  }

  const context = (id: number, more = {}, caller = bot): Promise<string> =>
    caller.call('creative_context', { id, ...more })
  return { ...w, bot, take, land, context }
}

/** The calls on the `More:` lines of a text. */
export function moreCalls(text: string): [string, Record<string, unknown>][] {
  return Array.from(text.matchAll(/^More: (\w+) (\{.*\})$/gm), ([, tool, json]) => [
    tool,
    JSON.parse(json),
  ])
}

/** A page, and those that its last line leads to. */
export async function allPages(caller, args): Promise<string[]> {
  const page: string = await caller.call('creative_context', args)
  const next = moreCalls(page).find(([tool]) => tool === 'creative_context')
  return [page, ...(next ? await allPages(caller, next[1]) : [])]
}
