import type {
  ListResourcesResult,
  ListResourceTemplatesResult,
  ReadResourceResult,
} from '@modelcontextprotocol/server'
import * as z from 'zod'
import { quoted } from '../../../domain/core/index.js'
import { AUTHORING_PACK, AUTHORING_PACK_URI } from '../../../domain/scripts/index.js'
import { ASSET_PREFIX } from '../../../domain/topics/index.js'
import type { Caller } from '../../../domain/workspace/index.js'
import { PleachError } from '../../../ports/index.js'
import { protocolError, refuseCursor, RESOURCE_NOT_FOUND } from './protocol-errors.js'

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

const IMAGE_URL = /^(pleach:\/|https?:\/\/.+)\/assets\//

const image = z.lazy(() => z.object({ content_type: z.string(), data: z.string() }))

/** The authoring pack, and attached images by the URL in their markers. No image is listed: messages lead to them. */
export class ResourceOffer {
  private readonly hasPack: boolean

  constructor(
    private readonly workspace: Caller,
    private readonly refusalOf: (error: unknown) => PleachError,
  ) {
    this.hasPack = workspace.commands.some(({ name }) => name === PACK.name)
  }

  list(cursor: string | undefined): ListResourcesResult {
    refuseCursor(cursor)
    return { resources: this.hasPack ? [PACK] : [] }
  }

  listTemplates(cursor: string | undefined): ListResourceTemplatesResult {
    refuseCursor(cursor)
    return { resourceTemplates: [IMAGES] }
  }

  /** `more` goes into the data of an error. */
  async read(uri: string, more?: object): Promise<ReadResourceResult> {
    if (this.hasPack && uri === AUTHORING_PACK_URI)
      return { contents: [{ uri, mimeType: PACK.mimeType, text: AUTHORING_PACK }] }
    try {
      if (!IMAGE_URL.test(uri)) {
        throw new PleachError(
          'not_found',
          `There is no resource ${quoted(uri)}. An image's URL is in its marker in a message.`,
        )
      }
      const answer = await this.workspace.call(IMAGE_READ, { url: uri })
      const { content_type, data } = image.parse(answer)
      return { contents: [{ uri, mimeType: content_type, blob: data }] }
    } catch (error) {
      throw protocolError(this.refusalOf(error), RESOURCE_NOT_FOUND, more)
    }
  }
}
