import * as nodeFs from 'node:fs'
import { join } from 'node:path'
import { memfs } from 'memfs'
import { FilesystemStore } from '../../src/adapters/stores/filesystem/index.js'
import { storeContract } from '../../src/testing/index.js'
import { faultyFileSystem } from '../support/outages.js'
import { tempFolder } from '../support/workspace.js'

storeContract({
  name: 'a folder in memfs',
  create() {
    const { fs, outages } = faultyFileSystem(memfs().fs)
    return { connect: () => new FilesystemStore({ path: '/team/store', fs }), outages }
  },
})

storeContract({
  name: 'a real folder',
  create() {
    const path = join(tempFolder(), 'store')
    const { fs, outages } = faultyFileSystem(nodeFs)
    return { connect: () => new FilesystemStore({ path, fs }), outages }
  },
})
