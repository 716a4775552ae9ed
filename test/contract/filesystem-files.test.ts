import { describe, expect, it } from 'vitest'
import { addNote, FIRST_FORMAT, memoryDisk, NOTES, textsOf } from '../support/folder-store.js'

const JOURNAL = 'journal.jsonl'
const TABLE = 'tables/notes.jsonl'

/** Until its store is closed, the notes are only in the journal. */
async function written({ close }) {
  const disk = memoryDisk()
  const store = await disk.open()
  for (const text of ['one', 'two', 'three']) await addNote(store, text)
  if (close) await store.close()
  return disk
}

async function expectWritable(disk, texts) {
  const store = await disk.open()
  expect(await textsOf(store)).toEqual(texts)
  await addNote(store, 'next')
  expect(await textsOf(await disk.open())).toEqual([...texts, 'next'])
}

async function expectRefusedUntouched(disk, kind, words) {
  const before = disk.files()
  await expect(disk.open()).rejects.toMatchObject({ kind, message: expect.stringContaining(words) })
  expect(disk.files()).toEqual(before)
}

const editLine = (at, change) => (text) => {
  const lines = text.split('\n')
  return lines.toSpliced(at, 1, ...[change(lines[at])].flat()).join('\n')
}

describe('the table files', () => {
  it('hold a readable line for each row, in id order, after a close', async () => {
    const disk = memoryDisk()
    const store = await disk.open()
    await store.write((tx) =>
      tx.insert(
        NOTES,
        [10, 2, 7].map((id) => ({ id, text: `né ${id}` })),
      ),
    )
    await store.write((tx) => tx.delete(NOTES, [7]))
    await store.close()

    const files = disk.files()
    expect(files[`/store/${TABLE}`]).toBe('{"id":2,"text":"né 2"}\n{"id":10,"text":"né 10"}\n')
    expect(files[`/store/${JOURNAL}`].trimEnd().split('\n')).toHaveLength(1)
  })

  it.each([
    ['line 2 of tables/notes.jsonl is not a row', editLine(1, (line) => line.slice(0, -3))],
    ['line 3 of tables/notes.jsonl repeats the id 2', editLine(1, (line) => [line, line])],
  ])('are refused when %s', async (words, change) => {
    const disk = await written({ close: true })
    disk.edit(TABLE, change)
    await expectRefusedUntouched(disk, 'unavailable', words)
  })

  it('are refused when one is missing', async () => {
    const disk = await written({ close: true })
    disk.fs.unlinkSync(`/store/${TABLE}`)
    await expectRefusedUntouched(disk, 'unavailable', `${TABLE} is missing`)
  })
})

describe.each([
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['a byte order mark', (text) => `\ufeff${text}`],
  ['no last line end', (text) => text.trimEnd()],
  ['a byte order mark and no last line end', (text) => `\ufeff${text.trimEnd()}`],
  ['a blank last line', (text) => `${text}\n`],
])('files saved again with %s', (_, resave) => {
  it.each([true, false])('lose nothing and take more writes (closed: %s)', async (close) => {
    const disk = await written({ close })
    for (const name of close ? [TABLE, JOURNAL] : [JOURNAL]) disk.edit(name, resave)
    await expectWritable(disk, ['one', 'two', 'three'])
  })
})

describe('the journal', () => {
  it('drops a last record that is cut at any byte', async () => {
    const files = (await written({ close: false })).files()
    const whole = files[`/store/${JOURNAL}`]
    for (let end = whole.indexOf('{"table":"notes","id":3'); end < whole.length - 1; end++) {
      await expectWritable(memoryDisk({ [`/store/${JOURNAL}`]: whole.slice(0, end) }), [
        'one',
        'two',
      ])
    }
  })

  it('drops a last record in which a power cut left a hole', async () => {
    const disk = await written({ close: false })
    disk.edit(JOURNAL, (text) => text.replace('three', '\0'.repeat(5)))
    await expectWritable(disk, ['one', 'two'])
  })

  it.each([
    ['a changed row in the middle', (text) => text.replace('two', 'owt')],
    ['a hole in the middle', (text) => text.replace('two', '\0\0\0')],
    ['a hole before a torn record', (text) => text.replace('two', '\0\0\0').slice(0, -9)],
    ['a spoilt commit line in the middle', editLine(6, (line) => line.slice(1))],
    ['a missing commit line in the middle', editLine(6, () => [])],
    ['a changed row in a whole last record', (text) => text.replace('three', 'there')],
    ['a spoilt last commit line', editLine(9, (line) => line.slice(1))],
  ])('is refused by name for %s', async (_, change) => {
    const disk = await written({ close: false })
    disk.edit(JOURNAL, change)
    await expectRefusedUntouched(disk, 'unavailable', `${JOURNAL} has a broken record after byte`)
  })
})

describe('a folder is refused untouched', () => {
  it.each(['notes.txt', JOURNAL, 'locks/front-door.txt'])('for a foreign %s', async (name) => {
    const disk = memoryDisk({ [`/store/${name}`]: '{"mine":true}\n' })
    await expectRefusedUntouched(disk, 'foreign', '/store is not a pleach store')
  })

  it('for a newer version, whatever its records look like', async () => {
    const disk = memoryDisk({
      [`/store/${JOURNAL}`]: '{"pleach":1,"layout":{"version":2},"new":1}\nanother form\n',
    })
    await expectRefusedUntouched(disk, 'newer', 'format version 2')
  })

  it('for a newer version that only the last record tells of', async () => {
    const disk = await written({ close: true })
    await disk.open({ ...FIRST_FORMAT, version: 2 })
    await expectRefusedUntouched(disk, 'newer', 'format version 2')
  })
})

it('the lock of a holder on another machine is taken over once it is old', async () => {
  const disk = await written({ close: true })
  const [claim, other] = ['/store/locks/elsewhere-7-x-0123abcd-1', '/store/locks/notes.txt']
  for (const path of [claim, other]) {
    disk.fs.writeFileSync(path, '')
    disk.fs.utimesSync(path, 1, 1)
  }

  await expectWritable(disk, ['one', 'two', 'three'])
  expect(disk.fs.readdirSync('/store/locks')).toEqual(['notes.txt'])
})
