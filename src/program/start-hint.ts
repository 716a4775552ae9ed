import { startHint } from '../adapters/frontends/cli/sync/start-hint.js'
import { isRecord } from '../domain/core/index.js'
import { type Caller, typedCall } from '../domain/workspace/index.js'

/** The workspace, with a brief that says how to start while a plan of the project is not in the tree. */
export function withStartHint(workspace: Caller, top: string): Caller {
  const call = typedCall<never>((name, args, options) => workspace.call(name, args, options))
  return {
    commands: workspace.commands,
    async call(name: string, args, options) {
      const answer = await workspace.call(name, args, options)
      const hint = name === 'brief' && (await startHint(top, { call }))
      if (!hint) return answer

      const start = `${hint.why}: pleach sync`
      return isRecord(answer) ? { ...answer, start } : `${String(answer)}\n\n${start}`
    },
  }
}
