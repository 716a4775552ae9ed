import { expect, test } from 'vitest'
import { readCommandLine } from '../../src/adapters/frontends/cli/dispatch.js'
import { findSubcommand } from '../../src/adapters/frontends/cli/find-subcommand.js'
import { SUBCOMMANDS } from '../../src/adapters/frontends/cli/subcommands/index.js'
import { COMMANDS } from '../../src/domain/workspace/catalog.js'

function read(line) {
  const words = line.split(' ')
  const subcommand = findSubcommand(words, SUBCOMMANDS, COMMANDS)
  return readCommandLine(subcommand, words.slice(subcommand.words.split(' ').length), COMMANDS)
}

test.each([
  ['ready --max_chars=900', { max_chars: '900' }],
  ['ready --claim false', { claim: 'false' }],
  ['ready --no-claim', { claim: 'false' }],
  ['ready --skills-dir a --skills_dir b', { skills_dir: ['a', 'b'] }],
  ['add --note Text', { note: 'true', description: 'Text' }],
  ['add --note -5', { note: 'true', description: '-5' }],
  ['add -hello --parent 3', { description: '-hello', parent_id: '3' }],
  ['add --description -h', { description: '-h' }],
  ['add --description=--json', { description: '--json' }],
  ['add --description -- --json', { description: '--', json: 'true' }],
  ['search -abc -- --json --', { query: '-abc --json --' }],
  ['say --topic 3 Hello', { topic_id: '3', content: 'Hello' }],
  ['run s --no-wait --wait 1s', { script: 's', 'no-wait': 'true', wait: '1s' }],
  ['topic-list --creative_id 3', { creative_id: '3' }],
  ['done -h', { help: 'true' }],
])('pleach %s gives the command its arguments', (line, args) => {
  expect(read(line)).toEqual(args)
})

test.each([
  ['ready --limit', '--limit needs a value'],
  ['ready --limit --json', '--limit needs a value'],
  ['add X --parent 3 --parent-id 4', '--parent-id is given twice'],
  ['ready --limt=1', 'Did you mean limit?'],
  ['ready --no-limit', 'Unknown key "no-limit"'],
  ['add -x', 'Unknown key "x"'],
  ['add a b', 'one argument too many'],
])('pleach %s is refused with its cause', (line, cause) => {
  expect(() => read(line)).toThrow(cause)
})

test.each(['show', 'done', 'read', 'search', 'add X --parent', 'edit 3 --blocked-by'])(
  'pleach %s, whose #150 the shell took for a comment, says how to write it',
  (line) => {
    expect(() => read(line)).toThrow('write 150 or "#150"')
  },
)
