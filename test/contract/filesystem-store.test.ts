import { join } from 'node:path'
import { memfs } from 'memfs'
import { FilesystemStore } from '../../src/adapters/stores/filesystem/index.js'
import { storeContract } from '../../src/testing/index.js'
import { tempFolder } from '../support/workspace.js'

storeContract({
  name: 'a folder in memfs',
  create() {
    const { fs } = memfs()
    return { connect: () => new FilesystemStore({ path: '/team/store', fs }) }
  },
})

storeContract({
  name: 'a real folder',
  create() {
    const path = join(tempFolder(), 'store')
    return { connect: () => new FilesystemStore({ path }) }
  },
})
