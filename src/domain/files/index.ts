import { chunkBytes, fileChunks, files, fileStores } from './files.js'
import { listFiles, listStores, removeFile } from './store-commands.js'
import { readFile, writeFile } from './transfer-commands.js'

export const fileTables = [fileStores, files, fileChunks, chunkBytes]
export const fileCommands = [listStores, listFiles, writeFile, readFile, removeFile] as const
