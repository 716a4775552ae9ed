import { defineCommand, field } from '../../core/index.js'
import { holderOfExternalId, hostDataLines, see } from '../../tree/index.js'
import { withArchivedAbove } from '../browse/scan.js'
import { describeListed, listLine } from '../list/listed.js'

export const findCommand = defineCommand({
  name: 'creative_find',
  description: 'Find the Creative that has an external_id. With none, creative is null.',
  group: 'tree',
  reach: 'unlisted',
  input: () => ({ external_id: field.externalKey('Exactly as it was set') }),
  kind: 'read',
  async run({ external_id }, scope) {
    const holder = await holderOfExternalId(scope.tx, external_id)
    const seen = await see(scope, await withArchivedAbove(scope, holder ? [holder] : []))
    const [listed] = await describeListed(scope, seen)
    return { creative: listed && holder ? { ...listed, version: holder.version } : null }
  },
  render: ({ creative }) =>
    creative
      ? [listLine(creative), ...hostDataLines(creative)].join('\n')
      : 'No Creative that you may read has that external id.',
})
