import { HIDDEN } from '../../../domain/core/index.js'
import { withoutPasswords } from '../kit/passwords.js'

const SECRET_VARIABLES = ['PLEACH_TOKEN', 'PLEACH_SECRET_KEY', 'PGPASSWORD']

/** What a coding client signs in with. A short value is a placeholder, and may be a common word. */
const MODEL_KEY = /_(API_KEY|ACCESS_KEY|TOKEN|TOKEN_BEDROCK)$/
const SHORTEST_KEY = 12

/** A program that fails may well print its environment. */
export function withoutSecrets(text: string, env: NodeJS.ProcessEnv): string {
  const keys = Object.keys(env).filter(
    (name) => MODEL_KEY.test(name) && (env[name]?.length ?? 0) >= SHORTEST_KEY,
  )
  return [...SECRET_VARIABLES, ...keys]
    .flatMap((name) => env[name] || [])
    .reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), withoutPasswords(text))
}
