import type { Server } from '@modelcontextprotocol/sdk/server/index.js'
import {
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  ReadResourceRequestSchema,
} from '@modelcontextprotocol/sdk/types.js'
import * as z from 'zod'
import { quoted } from '../../../domain/core/index.js'
import { AUTHORING_PACK, AUTHORING_PACK_URI } from '../../../domain/scripts/index.js'
import { ASSET_PREFIX } from '../../../domain/topics/index.js'
import type { Caller } from '../../../domain/workspace/index.js'
import { PleachError } from '../../../ports/index.js'
import { protocolError, refuseCursor } from './protocol-errors.js'

const RESOURCE_NOT_FOUND = -32002
const IMAGE_READ: string = 'image_read'

const PACK = {
  uri: AUTHORING_PACK_URI,
  name: 'authoring-pack',
  description: 'How to write a folder of scripts',
  mimeType: 'text/markdown',
}

const IMAGES = {
  uriTemplate: `${ASSET_PREFIX}{token}`,
  name: 'image',
  description: 'An image that is attached to a message. Its marker there has the URL.',
}

const image = z.object({ content_type: z.string(), data: z.string() })

/** The authoring pack, and attached images by the URL in their markers. No image is listed: messages lead to them. */
export function serveResources(
  server: Server,
  workspace: Caller,
  refusalOf: (error: unknown) => PleachError,
): void {
  const hasPack = workspace.commands.some(({ name }) => name === PACK.name)

  server.setRequestHandler(ListResourcesRequestSchema, ({ params }) => {
    refuseCursor(params?.cursor)
    return { resources: hasPack ? [PACK] : [] }
  })
  server.setRequestHandler(ListResourceTemplatesRequestSchema, ({ params }) => {
    refuseCursor(params?.cursor)
    return { resourceTemplates: [IMAGES] }
  })

  server.setRequestHandler(ReadResourceRequestSchema, async ({ params: { uri } }) => {
    if (hasPack && uri === AUTHORING_PACK_URI)
      return { contents: [{ uri, mimeType: PACK.mimeType, text: AUTHORING_PACK }] }
    try {
      if (!uri.startsWith(ASSET_PREFIX)) {
        throw new PleachError(
          'not_found',
          `There is no resource ${quoted(uri)}. An image's URL starts with ${ASSET_PREFIX}.`,
        )
      }
      const { content_type, data } = image.parse(await workspace.call(IMAGE_READ, { url: uri }))
      return { contents: [{ uri, mimeType: content_type, blob: data }] }
    } catch (error) {
      throw protocolError(refusalOf(error), RESOURCE_NOT_FOUND)
    }
  })
}
