import { isRecord, parseJson } from '../../../../domain/core/index.js'
import type { AnswerOf, ArgsOf, BuiltInCommand } from '../../../../domain/workspace/index.js'
import { Shared } from '../shared-value.js'

export type Name = BuiltInCommand['name']
export type Args<N extends Name> = { [C in BuiltInCommand as C['name']]: ArgsOf<C> }[N]
export type Answer<N extends Name> = { [C in BuiltInCommand as C['name']]: AnswerOf<C, 'json'> }[N]

/** A response, whether it came by itself or as an event. */
export interface Reply {
  readonly status: number
  readonly type: string | null
  readonly body: string
}

export class Refused extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message)
  }
}

const UNREACHABLE = 'The server cannot be reached. Start it with "pleach open" or "pleach serve".'

/** A delete is sent as a batch of one, which the person never saw. */
const ONLY_OPERATION = /^Operation 1 of 1 failed, so nothing was changed: /

/** Where this browser keeps the half of its token that is not in the cookie. */
const KEY = `pleach key ${location.pathname}`

/** Whether the server may have done the call, although no answer says so. */
export function isUnanswered(error: unknown): error is Refused {
  return error instanceof Refused && error.code === 'unavailable'
}

export const isSignedOut = new Shared(false)

export async function post(path: string, body: unknown, init: RequestInit = {}): Promise<Response> {
  const response = await fetch(path, {
    ...init,
    method: 'POST',
    headers: {
      'Content-Type': 'application/json',
      'Pleach-Key': localStorage.getItem(KEY) ?? '',
      ...Object.fromEntries(new Headers(init.headers)),
    },
    body: JSON.stringify(body),
  })
  if (response.status === 401 && path !== 'sign-in') isSignedOut.set(true)
  return response
}

export async function replyTo(path: string, body: unknown, init?: RequestInit): Promise<Reply> {
  try {
    const response = await post(path, body, init)
    const { status, headers } = response
    return { status, type: headers.get('Content-Type'), body: await response.text() }
  } catch {
    return { status: 503, type: null, body: '' }
  }
}

export function outcomeOf({ status, type, body }: Reply): { answer?: unknown; refusal?: Refused } {
  const value = type?.startsWith('text/markdown') ? body : parseJson(body)
  if (status === 200 && value !== undefined) return { answer: value }
  const { code = 'unavailable', error = UNREACHABLE } = isRecord(value) ? value : {}
  return { refusal: new Refused(String(code), String(error).replace(ONLY_OPERATION, '')) }
}

function answerIn(reply: Reply): unknown {
  const { answer, refusal } = outcomeOf(reply)
  if (refusal) throw refusal
  return answer
}

/** The page and the server are built together, so a command's answer has its declared type. */
export function asAnswer<N extends Name>(answer: unknown): Answer<N> {
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the name picks the handler, and so the answer
  return answer as Answer<N>
}

export async function call<N extends Name>(
  name: N,
  args: Args<N>,
  init?: RequestInit,
): Promise<Answer<N>> {
  return asAnswer<N>(answerIn(await replyTo(`api/${name}`, args, init)))
}

export async function signIn(secret: string): Promise<void> {
  if (!/^[\x21-\x7e]+$/.test(secret))
    throw new Refused(
      'invalid',
      'That is not a token. A token starts with pleach_ and has no spaces.',
    )
  const headers = { Authorization: `Bearer ${secret}` }
  const answer = answerIn(await replyTo('sign-in', {}, { headers }))
  localStorage.setItem(KEY, isRecord(answer) ? String(answer.key) : '')
}

export async function signOut(): Promise<void> {
  answerIn(await replyTo('sign-out', {}))
  localStorage.removeItem(KEY)
}

// Another tab signed in or out, so what this one shows may be someone else's.
addEventListener('storage', ({ key }) => key === KEY && location.reload())
