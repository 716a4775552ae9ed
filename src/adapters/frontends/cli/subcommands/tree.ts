import { LIMITS, step } from '../../../../domain/core/index.js'
import { trashCommand } from '../../../../domain/planning/index.js'
import { hasOnly, isOn } from '../subcommand.js'
import { hasTiedList } from '../sync/list-place.js'
import type { Subcommand } from '../terminal.js'
import { localTime } from '../views/layout.js'
import { loadTree } from '../views/load-tree.js'
import { treeLines } from '../views/tree-view.js'
import { exportSubcommand } from './export.js'
import { importSubcommand } from './import.js'
import { logSubcommand } from './log.js'
import { syncSubcommand } from './sync.js'

const RETRIEVE = 'creative_retrieval_service'

export const treeSubcommands: readonly Subcommand[] = [
  importSubcommand,
  exportSubcommand,
  syncSubcommand,
  {
    words: 'tree',
    positionals: { id: '[ID]' },
    summary: 'Show the tree and its progress',
    examples: ['tree', 'tree 3 --level 2 --notes', 'tree --tags bug'],
    command: RETRIEVE,
    flags: {
      level: { type: 'integer', description: 'Levels to show; all unless given' },
      notes: { type: 'boolean', description: 'List the notes, which are otherwise only counted' },
    },
    async run({ notes, ...args }, terminal) {
      const asked = { level: LIMITS.depth.max, ...args }
      const isForAProgram =
        terminal.isJson ||
        ['format', 'cursor', 'max_chars', 'include_comments', 'include_version'].some(
          (key) => key in args,
        )
      if (isForAProgram) return terminal.answer(RETRIEVE, asked)

      const roots = await loadTree(terminal, asked)
      if (roots.length > 0)
        return terminal.out.raw(treeLines(roots, terminal.out, isOn(notes)).join('\n'))
      if (Object.keys(args).length > 0) return terminal.out.text('Nothing matches.')
      terminal.out.text(
        hasTiedList(terminal.host.topOf(terminal.target))
          ? 'The tree is empty.'
          : 'The tree is empty. Start it with: pleach import plan.md, or pleach add "Title"',
      )
    },
  },
  {
    words: 'show',
    positionals: { id: 'ID' },
    summary: 'Show one Creative with its version, text and latest messages',
    examples: ['show 7'],
    command: RETRIEVE,
    spell: (tool, args) =>
      tool === RETRIEVE && hasOnly(args, 'id', 'include_comments') && isOn(args.include_comments)
        ? [args.id]
        : undefined,
    run: (args, terminal) =>
      terminal.answer(RETRIEVE, {
        level: 2,
        include_comments: true,
        include_version: true,
        ...args,
      }),
  },
  {
    words: 'add',
    positionals: { description: '[TEXT]' },
    summary: 'Add a task; its first line is the title',
    examples: [
      'add "Ship 1.0"',
      'add "Write the notes" --parent 3 --tags docs',
      'add --origin 7 --parent 3',
    ],
    command: 'creative_create_service',
  },
  {
    words: 'edit',
    positionals: { id: 'ID', text: '[TEXT]' },
    summary: 'Change or move a Creative',
    examples: [
      'edit 7 "A better title"',
      'edit 7 --parent 3 --tags bug,ui',
      'edit 7 --add-tags urgent --remove-blockers 5',
      'edit 7 --archived',
      `edit 7 --external-id T-12 --fields '{"size":3}'`,
    ],
    command: 'creative_update_service',
    run: ({ text, ...args }, terminal) =>
      terminal.answer('creative_update_service', { description: text, ...args }),
  },
  logSubcommand,
  {
    words: 'revert',
    positionals: { id: 'ID', version: 'VERSION' },
    summary: 'Bring back the text that a Creative had at a version',
    examples: ['revert 7 1'],
    command: 'creative_revert',
  },
  {
    words: 'rm',
    positionals: { id: 'ID' },
    summary: 'Put a Creative in the trash; its children move up, or go with it',
    examples: ['rm 7', 'rm 7 --subtree'],
    flags: { subtree: { type: 'boolean', description: 'Also delete all that is under it' } },
    async run({ id, subtree }, terminal) {
      const operation = { action: 'delete', id, ...(isOn(subtree) && { subtree: true }) }
      await terminal.answer('creative_batch_service', { operations: [operation] })
      if (!terminal.isJson)
        terminal.printSteps(terminal.out, [step('Undo it', 'creative_undelete', { id })])
    },
  },
  {
    words: 'trash',
    summary: 'List what was deleted, which undelete brings back',
    examples: ['trash'],
    command: 'creative_trash',
    async run(args, terminal) {
      terminal.print(await terminal.workspace.call('creative_trash', args), (answer) => {
        const creatives = answer.creatives.map((one) => ({
          ...one,
          deleted_at: localTime(one.deleted_at),
        }))
        return trashCommand.render?.({ ...answer, creatives }) ?? ''
      })
    },
  },
  {
    words: 'undelete',
    positionals: { id: 'ID' },
    summary: 'Bring a Creative back from the trash',
    examples: ['undelete 7'],
    command: 'creative_undelete',
  },
]
