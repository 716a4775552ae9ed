import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { storeAt } from '../../src/composition/store-at.js'
import { bundleWriter } from '../support/crashes.js'
import {
  fillOldStore,
  NEW_ROWS,
  newRowsIn,
  OLD_ROWS,
  oldRowsIn,
} from '../support/garden-formats.js'
import { POSTGRES, tempPostgresUrl } from '../support/postgres.js'
import { tempFolder } from '../support/workspace.js'

const STORES = [
  ['SQLite', () => join(tempFolder(), 'store.db'), '.format-1'],
  ['a folder', () => `dir:${tempFolder()}`, '/format-1'],
  ...(POSTGRES ? [['Postgres', tempPostgresUrl, undefined] as const] : []),
] as const

test.each(STORES)(
  'an upgrade of %s that is killed at any write leaves format 1 or 2, whole',
  async (_, newUrl, copySuffix) => {
    const upgrader = await bundleWriter(tempFolder(), 'dying-upgrader.ts')
    async function upgradeUntil(nth) {
      const url = newUrl()
      await fillOldStore(await storeAt(url))
      return new Promise((resolve) =>
        execFile(process.execPath, [upgrader, url, String(nth)], (error, stdout) =>
          resolve({ url, signal: error?.signal, writes: Number(stdout) }),
        ),
      )
    }

    const { writes } = await upgradeUntil(0)
    const left = []
    for (let nth = 1; nth <= writes; nth++) {
      const { url, signal } = await upgradeUntil(nth)
      expect(signal, `write ${nth}`).toBe('SIGKILL')

      const old = await oldRowsIn(await storeAt(url))
      expect([OLD_ROWS, 'newer'], `write ${nth}`).toContainEqual(old)
      expect(await newRowsIn(await storeAt(url)), `write ${nth}`).toEqual(NEW_ROWS)
      const copy = copySuffix ? await oldRowsIn(await storeAt(url + copySuffix)) : OLD_ROWS
      expect(copy, `write ${nth}`).toEqual(OLD_ROWS)
      left.push(old === 'newer' ? 2 : 1)
    }
    // The kills fell on both sides of one commit.
    expect(left.join('')).toMatch(/^1{10,}2+$/)
  },
  600_000,
)
