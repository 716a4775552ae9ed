import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { PleachError } from '../../../ports/index.js'

const CORE = 'quickjs-emscripten-core'
const VARIANT = '@jitl/quickjs-wasmfile-release-sync'
const VERSION = '0.32'

declare const WebAssembly: { readonly Module: new (bytes: Uint8Array) => object }

/** QuickJS. A thread loads it by path, so a host's bundler does not see that it is needed. */
export interface Engine {
  /** Compiled once and shared by all threads, which also keeps what the compiler has optimised. */
  readonly wasm: object
  readonly corePath: string
  readonly variantPath: string
}

let engine: Engine | undefined

/** Refuses with the way to repair it if a part is missing. */
export function loadEngine(): Engine {
  // A host's CommonJS bundle has no `import.meta`.
  const require = createRequire(import.meta.url ?? __filename)
  const load = <T>(name: string, read: (path: string) => T): T => {
    try {
      return read(require.resolve(name))
    } catch (error) {
      throw missingPartError(name, error)
    }
  }
  // Loading it here shows that what it depends on is there too.
  const checked = (path: string): string => {
    require(path)
    return path
  }

  engine ??= {
    corePath: load(CORE, checked),
    variantPath: load(VARIANT, checked),
    wasm: load(`${VARIANT}/wasm`, (path) => new WebAssembly.Module(readFileSync(path))),
  }
  return engine
}

function missingPartError(name: string, cause: unknown): PleachError {
  return new PleachError(
    'unavailable',
    `Scripts need QuickJS, and its part ${name} is missing or damaged. A bundler may have left it out. ` +
      `Stop pleach, delete node_modules/${CORE} and node_modules/${VARIANT} if they are there, ` +
      `and run this in the folder of the project or bundle: npm install ${CORE}@${VERSION} ${VARIANT}@${VERSION}`,
    { cause },
  )
}
