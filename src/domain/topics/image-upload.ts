import { defineCommand, field, onceField } from '../core/index.js'
import { imageFields, readUpload } from './image-field.js'
import { requireOpenTopic } from './posting.js'
import { keepUpload } from './uploads.js'

export const uploadImage = defineCommand({
  name: 'image_upload',
  description:
    'Send one image ahead of its message, so that no request has to hold them all. ' +
    'Within a day, give its upload_id to message_post, in uploads. Until then nobody sees it.',
  reach: 'direct',
  input: () => ({
    topic_id: field.id('The topic in which it will be posted'),
    ...imageFields(),
    once: onceField(),
  }),
  kind: 'write',
  async run(input, scope) {
    const { topic } = await requireOpenTopic(scope, input.topic_id)
    const { id } = await keepUpload(scope, topic.id, readUpload(input))
    return { success: true, upload_id: id }
  },
  render: ({ upload_id }) => `It is kept as upload ${upload_id}.`,
})
