import { PleachError } from '../../../ports/index.js'
import { PRINTABLE, type Server } from '../kit/wire/requests.js'

export interface Remote {
  readonly url: string
  readonly token: string
}

/** The server's address, however it was pasted. */
export function serverUrl(text: string): string {
  const url = URL.parse(text.trim())
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new PleachError(
      'invalid',
      'The URL of a server is like https://pleach.example.com, with no user or password in it.',
    )
  }
  return url.origin + url.pathname.replace(/\/(mcp|api)?\/?$/, '')
}

export function serverOf({ url, token }: Remote): Server {
  return {
    url,
    headers() {
      if (PRINTABLE.test(token)) return { Authorization: `Bearer ${token}` }
      throw new PleachError(
        'unauthenticated',
        'The token is missing, or holds characters that no token has. Set PLEACH_TOKEN, or use "pleach login".',
      )
    },
  }
}
