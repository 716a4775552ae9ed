import { PleachError } from '../../../../ports/index.js'
import { isOn } from '../subcommand.js'
import type { Subcommand } from '../terminal.js'

export const teamSubcommands: readonly Subcommand[] = [
  {
    words: 'approvals',
    positionals: { id: '[ID]' },
    summary: 'See what agents are waiting for',
    examples: ['approvals', 'approvals 4 --json', 'approvals --status rejected'],
    command: 'approval_list',
    run: (args, terminal) =>
      terminal.answer('id' in args ? 'approval_show' : 'approval_list', args),
  },
  {
    words: 'approve',
    positionals: { id: 'ID' },
    summary: "Let an agent's call run",
    examples: ['approve 4'],
    command: 'approval_approve',
  },
  {
    words: 'reject',
    positionals: { id: 'ID', reason: '[WHY]' },
    summary: "Turn an agent's call down",
    examples: ['reject 4 "Keep the old tasks"'],
    command: 'approval_reject',
  },
  {
    words: 'actor add',
    positionals: { name: 'NAME' },
    summary: 'Add a person (--person) or an agent (--agent)',
    examples: [
      'actor add reviewer --agent --access feedback',
      'actor add ana --person --email ana@example.com',
    ],
    command: 'actor_add',
    flags: {
      agent: { type: 'boolean', description: 'It is an agent' },
      person: { type: 'boolean', description: 'It is a person' },
    },
    async run({ agent, person, ...args }, terminal) {
      if (isOn(agent) === isOn(person) && (isOn(agent) || !('kind' in args))) {
        throw new PleachError('invalid', 'Say what it is, with either --agent or --person.')
      }
      return terminal.answer('actor_add', { kind: isOn(agent) ? 'agent' : 'person', ...args })
    },
  },
  {
    words: 'actor list',
    summary: 'List people and agents',
    examples: ['actor list', 'actor list --deactivated'],
    command: 'actor_list',
  },
  {
    words: 'actor update',
    positionals: { actor: 'NAME' },
    summary: "Change an actor's name, access or trust",
    examples: [
      'actor update reviewer --trusted',
      'actor update owner --name ana',
      'actor update ana --email none',
    ],
    command: 'actor_update',
  },
  {
    words: 'actor deactivate',
    positionals: { actor: 'NAME' },
    summary: 'Shut an actor out, and hand over what it owns',
    examples: ['actor deactivate reviewer --dry-run', 'actor deactivate ana --successor owner'],
    command: 'actor_deactivate',
  },
  {
    words: 'actor reactivate',
    positionals: { actor: 'NAME' },
    summary: 'Let a deactivated actor back in',
    examples: ['actor reactivate ana'],
    command: 'actor_reactivate',
  },
  {
    words: 'share',
    positionals: { id: 'ID', actor: 'ACTOR', level: 'LEVEL' },
    summary: 'Give no_access, read, feedback, write or admin',
    examples: [
      'share 3 reviewer feedback',
      'share 3 everyone no_access',
      'share 3 reviewer inherit',
    ],
    command: 'creative_share',
  },
]
