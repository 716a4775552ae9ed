import type { Network } from '../../../ports/index.js'

const TIMEOUT_MS = 30_000
const NEVER_SENT =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT|UND_ERR_INVALID_ARG|ERR_TLS_.*|.*CERT.*)$/

export const fetchNetwork: Network = {
  async send({ method, url, headers, body }, maxBytes) {
    let request: Request
    try {
      request = new Request(url, {
        method,
        headers,
        body,
        redirect: 'manual',
        signal: AbortSignal.timeout(TIMEOUT_MS),
      })
    } catch {
      // The error would quote the header, which may hold the credential.
      return { failure: 'its method, a header or its body is not valid in HTTP', maybeSent: false }
    }

    try {
      const response = await fetch(request)
      const chunks: Uint8Array[] = []
      let size = 0
      const received: AsyncIterable<Uint8Array> | Uint8Array[] = response.body ?? []
      for await (const chunk of received) {
        if ((size += chunk.length) > maxBytes)
          return { failure: `the answer is over ${maxBytes} bytes`, maybeSent: true }
        chunks.push(chunk)
      }
      return {
        status: response.status,
        headers: Object.fromEntries(response.headers),
        body: Buffer.concat(chunks).toString(),
      }
    } catch (error) {
      const cause = error instanceof Error ? error.cause : undefined
      const code =
        cause instanceof Error && 'code' in cause ? String(cause.code) : 'no answer in time'
      return { failure: `the connection failed (${code})`, maybeSent: !NEVER_SENT.test(code) }
    }
  },
}
