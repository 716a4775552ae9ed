import * as z from 'zod'
import { PleachError } from '../../../ports/index.js'
import { defineCommand, quoted, shorten } from '../../core/index.js'
import { isWrite, prepareRequest, sendRequest } from './requests.js'

const PROBE_BODY = 20_000

export const probeCommand = defineCommand({
  name: 'probe',
  description:
    'Send one request on a connection. Any method but GET or HEAD needs acknowledge-write.',
  group: 'scripts',
  destructive: true,
  input: () => ({
    connection: z.string(),
    path: z.string(),
    method: z.string().optional(),
    body: z.string().optional(),
    'acknowledge-write': z.boolean().optional(),
  }),
  kind: 'outside',
  // It refuses a write by itself, so that a read-only caller can still look.
  readOnly: true,
  async run(asked, outside) {
    if (isWrite(asked.method) && outside.options.readOnly)
      throw new PleachError(
        'forbidden',
        'That method writes, and this client is read-only. Use a token or client that may write.',
      )
    if (isWrite(asked.method) && !asked['acknowledge-write']) {
      throw new PleachError(
        'invalid',
        `${quoted(asked.method ?? '')} may change something in the outside service. Pass acknowledge-write to send it.`,
      )
    }

    const response = await sendRequest(
      outside.services,
      await outside.read((scope) => prepareRequest(scope, asked)),
    )
    if ('failure' in response) {
      const mayHaveLanded = response.maybeSent && isWrite(asked.method)
      const warning = mayHaveLanded ? ' It may have arrived, so look before you send it again.' : ''
      throw new PleachError('unavailable', `The request failed: ${response.failure}.${warning}`)
    }
    return {
      ...response,
      body: shorten(response.body, PROBE_BODY),
      ...(response.body.length > PROBE_BODY && { body_length: response.body.length }),
    }
  },
  render: ({ status, body }) => `${status}\n${body}`.trimEnd(),
})
