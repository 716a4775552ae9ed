#!/usr/bin/env node
// The `pleach` command. Compiling the program takes longer than most commands run, so this keeps
// what V8 compiled for each command beside the bundle, as Python does in `__pycache__`.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Script } from 'node:vm'
import { cacheFileOf, readCache, writeCache } from './code-cache.js'

/** The build fills it in. It holds a hash, since V8 checks only the length of a cache's source. */
declare const BUNDLE_NAME: string

const filename = join(__dirname, BUNDLE_NAME)
const cacheFile = cacheFileOf(filename, process.argv[2])
const cachedData = readCache(cacheFile)
// The build leaves only ASCII in it, which needs no decoding.
const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData })

// At the end, when all that the command needs has been compiled.
if (!cachedData || script.cachedDataRejected)
  process.once('exit', (code) => {
    if (code === 0) writeCache(cacheFile, () => script.createCachedData())
  })

const program: unknown = script.runInThisContext()
if (typeof program !== 'function') throw new Error(`${filename} is damaged. Install pleach again.`)
program(require, filename)
