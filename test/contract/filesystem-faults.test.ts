import { describe, expect, it } from 'vitest'
import { StoreError } from '../../src/ports/index.js'
import {
  addNote,
  COPIES,
  FIRST_FORMAT,
  memoryDisk,
  NOTES,
  textsOf,
} from '../support/folder-store.js'

const MUTATING = /^(mkdir|write|ftruncate|fsync|close|rename|unlink)Sync$/
const NEEDS_SPACE = /^(mkdir|open|write)Sync$/

/** In two tables, it makes the journal long enough to be folded into the table files. */
const LONG = '.'.repeat(530_000)

/** Running it twice, or on one table only, shows in the texts. */
const SECOND_FORMAT = {
  version: 2,
  tables: [{ ...NOTES, columns: { text: 'text', rank: 'integer' } }, COPIES],
  async migrate(tx) {
    for (const table of SECOND_FORMAT.tables) {
      const rows = await tx.find(table, { index: 'id' })
      await tx.update(
        table,
        rows.map(({ id, text }) => ({ id, text: `${text}!` })),
      )
    }
  },
}

/** An `fs` whose Nth mutating call fails, and of the later ones those that `lasts` matches. */
function failing(fs, nth, { code = 'EIO', lasts = /^$/, partial = false }) {
  const state = { calls: 0, log: [], isMended: false }
  const wrap =
    (name) =>
    (...args) => {
      const mutates = MUTATING.test(name) || (name === 'openSync' && args[1] !== 'r')
      if (!mutates || state.isMended) return fs[name](...args)

      state.calls = state.log.push(name === 'writeSync' && args[3] > LONG.length ? 'long' : name)
      if (state.calls < nth || (state.calls > nth && !lasts.test(name))) return fs[name](...args)
      if (partial && state.calls === nth && name === 'writeSync')
        fs.writeSync(args[0], args[1], args[2], Math.floor(args[3] * 0.7), args[4])
      throw Object.assign(new Error(code), { code })
    }
  return Object.assign(state, { fs: new Proxy({}, { get: (_, name) => wrap(name) }) })
}

const refused = (error) => {
  if (!(error instanceof StoreError && error.kind === 'unavailable')) throw error
}

/** Creation, commits, checkpoints and a migration. It goes on after a fault, as a server would. */
async function live(disk, fs, long = '') {
  const outcome = { acknowledged: [], rejected: [] }
  for (const texts of [
    ['a', `b${long}`, 'c'],
    ['d', 'e'],
  ]) {
    const store = await disk.open(FIRST_FORMAT, fs).catch(refused)
    for (const text of store ? texts : []) {
      const isDone = await addNote(store, text).then(() => true, refused)
      outcome[isDone ? 'acknowledged' : 'rejected'].push(text[0])
    }
    await store?.close()
  }
  await (await disk.open(SECOND_FORMAT, fs).catch(refused))?.close()
  return outcome
}

describe('a folder opens whole, with every acknowledged write, whichever call meets', () => {
  it.each([
    ['a passing fault', {}],
    ['a passing fault after a partial write', { partial: true }],
    ['a crash', { lasts: /./ }],
    ['a crash after a partial write', { lasts: /./, partial: true }],
    ['a full disk', { code: 'ENOSPC', lasts: NEEDS_SPACE, partial: true }],
    ['a passing fault, in a journal long enough to fold', { long: LONG }],
  ])('%s', async (_, fault) => {
    const sound = memoryDisk()
    const counter = failing(sound.fs, Infinity, {})
    expect((await live(sound, counter.fs, fault.long)).acknowledged).toHaveLength(5)
    expect(counter.calls).toBeGreaterThan(100)

    // With the long note, only the calls from its write to the release of its lock are new.
    const first = fault.long ? counter.log.indexOf('long') : 0
    const last = fault.long ? counter.log.indexOf('unlinkSync', first) + 1 : counter.calls
    expect(counter.log.slice(first, last)).toContain('renameSync')

    for (let nth = first + 1; nth <= last; nth++) {
      const disk = memoryDisk()
      const { acknowledged, rejected } = await live(
        disk,
        failing(disk.fs, nth, fault).fs,
        fault.long,
      )

      const store = await disk.open(SECOND_FORMAT)
      const texts = await textsOf(store)
      expect(await textsOf(store, COPIES), `call ${nth}`).toEqual(texts)
      const kept = texts.map((text) => text[0] + text.slice(-2).replace(/[^!]/g, ''))
      // A write that a crash interrupts may be there or not. A passing fault takes it back.
      const unsure = fault.lasts?.test('ftruncateSync') ? rejected.slice(0, 1) : []
      expect(
        kept.filter((text) => !unsure.includes(text[0])),
        `call ${nth}`,
      ).toEqual(acknowledged.map((text: string) => `${text}!`))

      await store.write((tx) => tx.insert(COPIES, [{ text: 'later' }]))
      expect((await textsOf(await disk.open(SECOND_FORMAT), COPIES)).at(-1)).toBe('later')
    }
  })
})

it('a full disk is named, can still be read, and takes writes again once there is space', async () => {
  const disk = memoryDisk()
  await addNote(await disk.open(), 'before')
  const full = failing(disk.fs, 1, { code: 'ENOSPC', lasts: NEEDS_SPACE })
  const store = await disk.open(FIRST_FORMAT, full.fs)

  await expect(addNote(store, 'during')).rejects.toThrow('the disk is full. Free some space')
  expect(await textsOf(store)).toEqual(['before'])

  full.isMended = true
  await addNote(store, 'after')
  expect(await textsOf(await disk.open())).toEqual(['before', 'after'])
})
