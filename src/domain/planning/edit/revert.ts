import { defineCommand, field } from '../../core/index.js'
import { descriptionAt, requireCreative } from '../../tree/index.js'
import { requireVersion, versionField } from '../read/version.js'
import { changedLine } from './changed.js'
import { updateCreative, updateFields } from './update.js'

export const revertCommand = defineCommand({
  name: 'creative_revert',
  description:
    'Bring back the description that a Creative had at a version. The one that it replaces stays in the history.',
  group: 'tree',
  reach: 'unlisted',
  destructive: true,
  input: () => ({
    id: field.id('The Creative'),
    version: versionField(),
    if_version: updateFields().if_version,
  }),
  kind: 'write',
  async run({ id, version, if_version }, scope) {
    const creative = await requireCreative(scope, id, 'write')
    requireVersion(creative, version)
    const description = await descriptionAt(scope.tx, creative, version)
    return updateCreative(scope, { id, description, if_version })
  },
  render: (answer) => `Reverted the text of ${changedLine(answer)}`,
})
