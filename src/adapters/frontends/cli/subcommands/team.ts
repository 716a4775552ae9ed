import { attentionText } from '../../../../domain/attention/index.js'
import { PleachError } from '../../../../ports/index.js'
import { confirmOnTerminal } from '../questions.js'
import { isOn, textOf } from '../subcommand.js'
import type { Subcommand } from '../terminal.js'
import { showApproval } from '../views/approval.js'

export const teamSubcommands: readonly Subcommand[] = [
  {
    words: 'waiting',
    positionals: { kind: '[KIND]' },
    summary: 'See all that waits for you',
    examples: ['waiting', 'waiting failed_run --limit 50'],
    command: 'attention_list',
    async run(args, terminal) {
      const list = await terminal.workspace.call('attention_list', args)
      // The terminal shows only an answer's own steps, so each kind's first item lends its own.
      const firsts = list.kinds.flatMap(
        ({ kind }) => list.items.find((item) => item.kind === kind) ?? [],
      )
      const steps = firsts.flatMap(({ key, next = [] }) =>
        next.map((step) => ({ ...step, why: `[${key}] ${step.why}` })),
      )
      terminal.print({ ...list, next: [...steps, ...(list.next ?? [])] }, attentionText)
    },
  },
  {
    words: 'dismiss',
    positionals: { keys: '[KEY…]' },
    summary: 'Take notices off that list',
    examples: ['dismiss failed_run:4', 'dismiss --kind failed_turn'],
    command: 'attention_dismiss',
  },
  {
    words: 'approvals',
    positionals: { id: '[ID]' },
    summary: 'See what agents are waiting for',
    examples: ['approvals', 'approvals 4 --json', 'approvals --status rejected'],
    command: 'approval_list',
    run: (args, terminal) =>
      'id' in args ? showApproval(args, terminal) : terminal.answer('approval_list', args),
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
    words: 'actor erase',
    positionals: { actor: 'NAME' },
    summary: "Erase a deactivated person's name and email, for good",
    examples: [
      'actor erase ana --dry-run',
      'actor erase ana --writings --aliases "Ana Silva" --yes',
    ],
    command: 'actor_erase',
    flags: { yes: { type: 'boolean', description: 'Do not ask first' } },
    async run({ yes, ...args }, terminal) {
      if (!isOn(yes) && !isOn(args.dry_run) && process.stdin.isTTY && terminal.err.isTerminal) {
        // A call that would be refused is not worth a question.
        await terminal.workspace.call<string>('actor_erase', { ...args, dry_run: true })
        const what = isOn(args.writings) ? ', and all that they wrote,' : ''
        if (!(await confirmOnTerminal(`Erase ${textOf(args.actor)}${what} for good? [y/N] `)))
          throw new PleachError(
            'invalid',
            'Nothing was erased. To go ahead, answer y or add --yes.',
          )
      }
      return terminal.answer('actor_erase', args)
    },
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
