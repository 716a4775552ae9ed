export const SERVER_NAME = 'pleach'

/** Only a person's promotion moves a skill from the second to the first. */
export const GUARDED_FOLDERS = ['.pleach/skills', '.pleach/skills-quarantine']

/**
 * The subcommands that an agent's shell may run unasked. All of `pleach` would be too much: `work`
 * starts any program, `backup` and `image` write files, and `approve` is a person's.
 */
export const ALLOWED_SUBCOMMANDS = [
  ['--help', 'help', 'whoami', 'brief', 'ready', 'list', 'search', 'similar', 'tasks'],
  ['claim', 'release', 'hold', 'done', 'undone', 'reopen', 'context'],
  ['tree', 'show', 'add', 'edit', 'log', 'say', 'ask', 'read', 'topic', 'tool'],
  ['attempts', 'diff', 'review'],
  // The tools of the work loop, which a "More:" line or the skill names.
  ['creative_ready', 'creative_retrieval_service', 'creative_create_service'],
  ['creative_update_service', 'topic_messages', 'topic_message_create', 'topic_wait'],
].flat()

/** The starts of the allowed lines, such as `pleach ready`. */
export function allowedCommands(shellNames: readonly string[]): string[] {
  return shellNames.flatMap((name) => ALLOWED_SUBCOMMANDS.map((word) => `${name} ${word}`))
}
