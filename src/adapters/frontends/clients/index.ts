import { claude } from './claude.js'
import type { Client } from './client.js'
import { codex } from './codex.js'
import { cursor } from './cursor.js'
import { gemini } from './gemini.js'
import { opencode } from './opencode.js'
import { vscode } from './vscode.js'

export const CLIENTS = { claude, cursor, vscode, codex, gemini, opencode } satisfies Record<
  string,
  Client
>

export interface Setup {
  readonly client: keyof typeof CLIENTS
  readonly folder: string
  readonly tools?: readonly string[]
  readonly maxChars?: number
}
