import { HIDDEN } from '../../../domain/core/index.js'
import { withoutPasswords } from '../kit/passwords.js'

const SECRET_VARIABLES = ['PLEACH_TOKEN', 'PLEACH_SECRET_KEY', 'PGPASSWORD'] as const

/** A program that fails may well print its environment. */
export function withoutSecrets(text: string, env: NodeJS.ProcessEnv): string {
  return SECRET_VARIABLES.flatMap((name) => env[name] || []).reduce(
    (rest, secret) => rest.replaceAll(secret, HIDDEN),
    withoutPasswords(text),
  )
}
