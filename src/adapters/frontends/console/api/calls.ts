import { type CallOptions, isRecord } from '../../../../domain/core/index.js'
import type { AnswerOf, ArgsOf, BuiltInCommand } from '../../../../domain/workspace/index.js'
import { PleachError } from '../../../../ports/index.js'
import { NoAnswer } from '../../kit/wire/no-answer.js'
import { answerIn, type Reply } from '../../kit/wire/replies.js'
import { commandPath, post, PRINTABLE, replyTo, type Server } from '../../kit/wire/requests.js'
import { Shared } from '../shared-value.js'

export type Name = BuiltInCommand['name']
export type Args<N extends Name> = { [C in BuiltInCommand as C['name']]: ArgsOf<C> }[N]
export type Answer<N extends Name> = { [C in BuiltInCommand as C['name']]: AnswerOf<C, 'json'> }[N]

const UNREACHABLE = 'The server cannot be reached. Start it with "pleach open" or "pleach serve".'

/** A delete is sent as a batch of one, which the person never saw. */
const ONLY_OPERATION = /^Operation 1 of 1 failed, so nothing was changed: /

/** Where this browser keeps the half of its token that is not in the cookie. */
const KEY = `pleach key ${location.pathname}`

/** A host's own login stands in for tokens, so the page can sign nobody in or out. */
export const HAS_HOST_LOGIN = document.body.dataset.login === 'host'

export const isSignedOut = new Shared(false)

const keyHeader = () => ({ 'Pleach-Key': localStorage.getItem(KEY) ?? '' })

export const SERVER: Server = {
  url: new URL('.', location.href).href.slice(0, -1),
  headers: keyHeader,
  async fetch(url, init) {
    const response = await fetch(url, init)
    if (response.status === 401) isSignedOut.set(true)
    return response
  },
}

/** An outage is a reply too. */
export function replyOf(name: Name, args: unknown): Promise<Reply> {
  return replyTo(SERVER, commandPath(name), args).catch(() => ({
    status: 503,
    type: null,
    body: '',
  }))
}

export function outcomeOf(reply: Reply): { answer?: unknown; refusal?: PleachError } {
  try {
    return { answer: answerIn(reply, SERVER.url) }
  } catch (error) {
    return { refusal: forPerson(error) }
  }
}

function forPerson(error: unknown): PleachError {
  return error instanceof PleachError && !(error instanceof NoAnswer)
    ? new PleachError(error.code, error.message.replace(ONLY_OPERATION, ''))
    : new PleachError('unavailable', UNREACHABLE)
}

function ask(server: Server, path: string, args: unknown, options?: CallOptions): Promise<unknown> {
  return post(server, path, args, options).catch((error: unknown) => {
    throw forPerson(error)
  })
}

/** The page and the server are built together, so a command's answer has its declared type. */
export function asAnswer<N extends Name>(answer: unknown): Answer<N> {
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the name picks the handler, and so the answer
  return answer as Answer<N>
}

export async function call<N extends Name>(
  name: N,
  args: Args<N>,
  options?: CallOptions,
): Promise<Answer<N>> {
  return asAnswer<N>(await ask(SERVER, commandPath(name), args, options))
}

export async function signIn(secret: string): Promise<void> {
  if (!PRINTABLE.test(secret))
    throw new PleachError(
      'invalid',
      'That is not a token. A token starts with pleach_ and has no spaces.',
    )
  // Not through `SERVER.fetch`, since a wrong secret ends no sign-in that this browser has.
  const headers = () => ({ ...keyHeader(), Authorization: `Bearer ${secret}` })
  const answer = await ask({ url: SERVER.url, headers }, '/sign-in', {})
  localStorage.setItem(KEY, isRecord(answer) ? String(answer.key) : '')
}

export async function signOut(): Promise<void> {
  await ask(SERVER, '/sign-out', {})
  localStorage.removeItem(KEY)
}

// Another tab signed in or out, so what this one shows may be someone else's.
addEventListener('storage', ({ key }) => key === KEY && location.reload())
