import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { changeTiedList, readTiedList } from '../../src/adapters/frontends/cli/sync/tied-list.js'
import { tempFolder } from '../support/workspace.js'

const LIST = 'repository: abc\nspecs/café one/tasks.md --in-order\nTODO.md\n'

function listed(content: string | Buffer) {
  const top = tempFolder()
  writeFileSync(join(top, '.pleach-sync'), content)
  return top
}

test.for([
  ['as it is written', LIST],
  ['with a mark and CRLF', `\ufeff${LIST.replaceAll('\n', '\r\n')}`],
  ['in UTF-16', Buffer.from(`\ufeff${LIST}`, 'utf16le')],
  ['with decomposed accents', LIST.normalize('NFD')],
  [
    'as typed',
    ' Repository : abc\n\n".\\specs\\café one\\tasks.md"\t--in_order # ours\n./TODO.md ',
  ],
  ['in conflict', `<<<<<<< HEAD\n${LIST.replace('TODO', '=======\nTODO')}>>>>>>> side\n`],
] as const)('the list of tied files is read %s', async ([, content]) => {
  expect(await readTiedList(listed(content))).toEqual({
    repository: 'abc',
    files: [
      { file: 'specs/café one/tasks.md', in_order: true, all_tasks: false },
      { file: 'TODO.md', in_order: false, all_tasks: false },
    ],
  })
})

test.for(['../tasks.md', '/tasks.md', 'tasks.md --inorder', 'tasks.md –in-order'])(
  'the line %s is refused by its number',
  async (line) => {
    await expect(readTiedList(listed(`# Plans\n${line}\n`))).rejects.toThrow(
      'Line 2 of .pleach-sync',
    )
  },
)

test.for(['#1.md', 'a --b.md', ' a.md', 'a # b.md', 'repository:a'])(
  'the name "%s" is read back as it was listed',
  async (file) => {
    const top = tempFolder()
    const put = { file, in_order: false, all_tasks: true }
    await changeTiedList(top, { put })
    expect((await readTiedList(top)).files).toEqual([put])
  },
)

test('a change keeps comments and line ends, and the files in order', async () => {
  const top = listed('# Ours\r\na.md\r\nz.md # last\r\n')
  await changeTiedList(top, { put: { file: 'm.md', in_order: true, all_tasks: false } })
  expect(readFileSync(join(top, '.pleach-sync'), 'utf8')).toBe(
    '# Ours\r\na.md\r\nm.md --in-order\r\nz.md # last\r\n',
  )
})
