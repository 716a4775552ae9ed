import * as z from 'zod'
import { PleachError } from '../../../ports/index.js'
import { defineCommand, field, step } from '../../core/index.js'
import { type Creative, descriptionAt, requireCreative, titleOf } from '../../tree/index.js'

export const versionField = () => z.int().min(1).describe('One of its versions')

export const versionCommand = defineCommand({
  name: 'creative_version',
  description: 'Give the whole description that a Creative had at a version.',
  reach: 'direct',
  input: () => ({ id: field.id('The Creative'), version: versionField() }),
  kind: 'read',
  async run({ id, version }, scope) {
    const creative = await requireCreative(scope, id, 'read')
    requireVersion(creative, version)
    const description = await descriptionAt(scope.tx, creative, version)
    return { id: creative.id, version, title: titleOf(description), description }
  },
})

export function requireVersion({ id, version: latest }: Creative, version: number): void {
  if (version <= latest) return
  throw new PleachError(
    'not_found',
    `Creative ${id} has no version ${version}. Its latest is ${latest}.`,
    { next: [step('See its versions', 'creative_history', { id })] },
  )
}
