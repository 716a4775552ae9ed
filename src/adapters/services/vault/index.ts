import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import type { Vault } from '../../../ports/index.js'

const CIPHER = 'aes-256-gcm'

export interface KeySource {
  readonly key?: string
  /** Used where there is no `key`, and made when the first credential is sealed. */
  readonly file?: string
}

/** The vault of a store. Its key is the one given, else `PLEACH_SECRET_KEY`, else a file beside it. */
export function storeVault(
  store: { readonly kind: string; readonly path?: string } | undefined,
  secretKey?: string,
): Vault {
  // What a store in memory holds ends with the process, so its key may too.
  const temporary = store?.kind === 'memory' ? newKey() : undefined
  return keyVault({
    key: secretKey ?? (process.env.PLEACH_SECRET_KEY || temporary),
    file: store?.path && `${store.path}.key`,
  })
}

export function keyVault({ key, file }: KeySource): Vault {
  const crypto = () => process.getBuiltinModule('node:crypto')
  const secretKey = () =>
    key ?? (file !== undefined && existsSync(file) ? readFileSync(file, 'utf8').trim() : undefined)
  // The key may be a phrase that a person chose, so it is stretched.
  const derived = new Map<string, Buffer>()
  const derive = (secret: string, salt: Buffer): Buffer => {
    const name = `${salt.toString('hex')} ${secret}`
    const bytes = derived.get(name) ?? crypto().scryptSync(secret, salt, 32)
    derived.set(name, bytes)
    return bytes
  }

  return {
    async seal(secret, context) {
      if (secretKey() === undefined && file !== undefined) makeKeyFile(file, newKey())
      const own = secretKey()
      if (own === undefined) return undefined

      const [salt, nonce] = [crypto().randomBytes(16), crypto().randomBytes(12)]
      const cipher = crypto()
        .createCipheriv(CIPHER, derive(own, salt), nonce)
        .setAAD(Buffer.from(context))
      const sealed = Buffer.concat([cipher.update(secret), cipher.final()])
      return [salt, nonce, cipher.getAuthTag(), sealed]
        .map((part) => part.toString('base64url'))
        .join('.')
    },

    async open(sealed, context) {
      const own = secretKey()
      const [salt, nonce, tag, bytes] = sealed
        .split('.')
        .map((part) => Buffer.from(part, 'base64url'))
      if (own === undefined || !salt || !nonce || !tag || !bytes) return undefined
      try {
        const cipher = crypto().createDecipheriv(CIPHER, derive(own, salt), nonce, {
          authTagLength: 16,
        })
        cipher.setAAD(Buffer.from(context)).setAuthTag(tag)
        return Buffer.concat([cipher.update(bytes), cipher.final()]).toString()
      } catch {
        return undefined
      }
    },
  }
}

function newKey(): string {
  return process.getBuiltinModule('node:crypto').randomBytes(32).toString('base64url')
}

/** Linked into place when it is whole, so that of two processes at once one key wins. */
function makeKeyFile(file: string, key: string): void {
  const unfinished = `${file}.${process.pid}`
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(unfinished, `${key}\n`, { mode: 0o600, flush: true })
  try {
    linkSync(unfinished, file)
  } catch (error) {
    if (!existsSync(file)) throw error
  } finally {
    rmSync(unfinished)
  }
}
