import { isReadOnly } from '../../src/domain/core/commands/command.js'
import { parametersOf } from '../../src/domain/core/commands/parameters.js'
import { COMMANDS } from '../../src/domain/workspace/catalog.js'

/** The rows of the manual's table of what no purge erases, each with the arguments that it covers. */
export const OUT_OF_REACH = {
  Actors: [
    'actor_add name email display_name external_id keywords',
    'actor_update name email display_name external_id keywords',
    'setup_finish name email',
  ],
  Skills: ['SkillDraft name description body', 'skill_reject reason', 'skill_discard reason'],
  Definitions: ['apply files.path files.content', 'lock reason'],
  Credentials: ['credential_set value'],
  Files: ['file_write name data'],
  'Other runs': ['run input', 'hook_fire body', 'continue answer'],
  '`once` keys': ['* once'],
}

/** Rows of that table that are about copies, and so cover no argument. */
export const KEPT_COPIES = ['Quotations', 'Sources of a message']

/** Text that only picks something that exists, or is read as a number or a time. None is prose. */
export const NOT_PROSE = [
  '* cursor blocked_by assignee agent actor primary_agent comment_ids ids to run wait',
  'attention_dismiss keys kind',
  'continue question',
  'attempt_next review tags lease holding',
  'attempt_heartbeat token',
  'attempt_report token commit base',
  'attempt_review commit',
  'message_post uploads',
  'creative_ready tags',
  'creative_sync same',
  'creative_update_service add_blockers remove_blockers remove_tags',
  'creative_batch_service operations.add_blockers operations.remove_blockers operations.remove_tags',
  'creative_batch_service operations.id operations.parent_id operations.after_id operations.before_id operations.blocked_by operations.assignee operations.origin_id',
  'cron_create schedule timezone',
  'actor_deactivate successor',
  'actor_erase aliases',
  'token_create for expires',
  'setup_finish token',
  'sign_in_link token',
  'sign_in secret',
  'sign_out token',
  'skill_promote name digest',
  'skill_activate stamp',
  ...'discard import evaluate stage activate rollback archive reject'
    .split(' ')
    .map((verb) => `skill_${verb} name`),
  'entity kind name version',
  'lock name',
  'run script',
  'connection_enable name',
  'credential_set connection',
  'hook_fire token',
  'file_write store',
  'file_remove store name',
]

/** Each argument of a writing command that may hold text, as `command path`. */
export function textArguments() {
  return COMMANDS.filter((command) => !isReadOnly(command)).flatMap((command) =>
    textPaths(parametersOf(command)).map((path) => `${command.name} ${path}`),
  )
}

function textPaths(schema, path = []) {
  if (schema.enum || ['integer', 'number', 'boolean'].includes(schema.type)) return []
  if (schema.items) return textPaths(schema.items, path)
  if (!schema.properties) return [path.join('.')]
  return Object.entries(schema.properties).flatMap(([key, inner]) =>
    textPaths(inner, [...path, key]),
  )
}

/** Whether one of the lines `command path path…` names the argument. `*` is any command. */
export function isListed(lines, argument) {
  const [command, path] = argument.split(' ')
  return lines
    .map((line) => line.split(' '))
    .some(([name, ...paths]) => [command, '*'].includes(name) && paths.includes(path))
}
