import type { Random } from '../../../ports/index.js'

export const systemRandom: Random = {
  token: () => Buffer.from(crypto.getRandomValues(new Uint8Array(18))).toString('base64url'),
}
