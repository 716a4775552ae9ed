import type { Subcommand } from '../terminal.js'

export const syncSubcommand: Subcommand = {
  words: 'sync',
  positionals: { file: '[FILE…]' },
  summary: 'Keep a Markdown plan and the tree in step',
  description:
    'Keep a Markdown plan and the tree in step. The first sync ties the file to a subtree; with no FILE, every tied file is synced. Nothing is deleted, reopened or set back unless you ask. Exit 5 says that the rest was synced, and a conflict is left.',
  examples: [
    'sync tasks.md --in-order',
    'sync',
    'sync plan.md --id 3',
    'sync --dry-run',
    'sync --check',
    'sync --watch',
    'sync tasks.md --take file',
    'sync tasks.md --same 12=45',
    'sync tasks.md --prune',
    'sync --untie tasks.md',
  ],
  command: 'creative_sync',
  only: [
    'id',
    'parent_id',
    'in_order',
    'all_tasks',
    'take',
    'same',
    'renamed_from',
    'prune',
    'dry_run',
    'max_chars',
  ],
  flags: {
    same: {
      type: 'array',
      items: { type: 'string' },
      description: 'Which Creative a doubtful line is, as LINE=ID; repeatable',
    },
    renamed_from: {
      type: 'string',
      description: 'The path that FILE had, after a move that git did not see',
    },
    dry_run: { type: 'boolean', description: 'Only show what would change on each side' },
    check: { type: 'boolean', description: 'Change nothing, and exit 5 if the two sides differ' },
    watch: { type: 'boolean', description: 'Sync again whenever a side changes, until Ctrl-C' },
    untie: { type: 'boolean', description: 'Stop syncing FILE; it and the tree stay as they are' },
  },
  spell: (tool, { file }) => (tool === 'sync_untie' ? ['--untie', file] : undefined),
  run: async (args, terminal) => (await import('../sync/run-sync.js')).runSync(args, terminal),
}
