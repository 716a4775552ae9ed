import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import * as z from 'zod'
import { decodeText, parseJson, quoted } from '../../../domain/core/index.js'
import { PleachError } from '../../../ports/index.js'
import type { Remote } from './server.js'

const fileSchema = z.lazy(() =>
  z.object({
    profiles: z.record(z.string(), z.object({ url: z.string(), token: z.string() })),
  }),
)

function profilesPath(): string {
  return join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'pleach', 'profiles.json')
}

function readProfiles(): Map<string, Remote> {
  const path = profilesPath()
  if (!existsSync(path)) return new Map()

  const file = fileSchema.safeParse(parseJson(decodeText(readFileSync(path), path))).data
  if (!file)
    throw new PleachError(
      'invalid',
      `${path} cannot be read. Fix it, or delete it and log in again.`,
    )
  return new Map(Object.entries(file.profiles))
}

export function requireProfile(name: string): Remote {
  const profile = readProfiles().get(name)
  if (profile) return profile
  throw new PleachError(
    'unauthenticated',
    `There is no profile ${quoted(name)}. Make it with "pleach login URL --profile NAME".`,
  )
}

/** Refuses now what would make `saveProfile` fail later. */
export function prepareProfiles(): void {
  const folder = dirname(profilesPath())
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    accessSync(folder, constants.W_OK)
  } catch (cause) {
    throw new PleachError(
      'invalid',
      `No profile can be kept in ${folder}. Make it writable, or set XDG_CONFIG_HOME.`,
      { cause },
    )
  }
  readProfiles()
}

/** A new file takes the old one's place, so the token is never readable by others, even briefly. */
export function saveProfile(name: string, remote: Remote): string {
  const path = profilesPath()
  prepareProfiles()
  const profiles = Object.fromEntries(readProfiles().set(name, remote))
  writeFileSync(`${path}.${process.pid}`, `${JSON.stringify({ profiles }, undefined, 2)}\n`, {
    mode: 0o600,
    flush: true,
  })
  renameSync(`${path}.${process.pid}`, path)
  return path
}
