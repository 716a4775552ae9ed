import { memfs } from 'memfs'
import { FilesystemStore } from '../../src/adapters/stores/filesystem/index.js'

export const NOTES = { name: 'notes', columns: { text: 'text' }, indexes: {} }
export const COPIES = { ...NOTES, name: 'copies' }
export const FIRST_FORMAT = { version: 1, tables: [NOTES, COPIES] }

/** A disk in memory, and stores on its folder `/store`. */
export function memoryDisk(files = {}) {
  const { fs, vol } = memfs(files)
  return {
    fs,
    files: () => vol.toJSON(),
    edit: (name, change) =>
      fs.writeFileSync(`/store/${name}`, change(fs.readFileSync(`/store/${name}`, 'utf8'))),
    async open(schema = FIRST_FORMAT, through = fs) {
      const store = new FilesystemStore({ path: '/store', fs: through })
      await store.open(schema)
      return store
    },
  }
}

/** One transaction over two tables. */
export function addNote(store, text) {
  return store.write(async (tx) => {
    await tx.insert(NOTES, [{ text }])
    await tx.insert(COPIES, [{ text }])
  })
}

export function textsOf(store, table = NOTES) {
  return store.read(async (tx) => (await tx.find(table, { index: 'id' })).map((row) => row.text))
}
