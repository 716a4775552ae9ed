import { expect, test } from 'vitest'
import { isReadOnly } from '../../src/domain/core/commands/command.js'
import { COMMANDS } from '../../src/domain/workspace/catalog.js'

test.each([
  ['topics', 'message_post topic_branch topic_create topic_mark_read topic_message_create'],
  ['tasks', 'cron_create task_finish task_heartbeat task_next'],
  ['skills', ''],
  ['scripts', ''],
])(
  'of the %s tools that write, only those that lose nothing claim to be harmless',
  (group, names) => {
    const harmless = COMMANDS.filter(
      (command) => command.group === group && !isReadOnly(command) && !command.destructive,
    )
    expect(
      harmless
        .map(({ name }) => name)
        .sort()
        .join(' '),
    ).toBe(names)
  },
)
