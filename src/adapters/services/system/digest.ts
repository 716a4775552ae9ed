import type { Digest } from '../../../ports/index.js'

export const sha256: Digest = {
  of: (text) =>
    process.getBuiltinModule('node:crypto').createHash('sha256').update(text).digest('hex'),
}
