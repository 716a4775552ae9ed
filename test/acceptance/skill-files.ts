import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

export const NOTES = 'Write the notes of a release from the merged changes'
export const DRAFT = {
  name: 'changelog',
  description: `${NOTES} today`,
  body: 'Sum up $ARGUMENTS.',
}

export const namesOf = (items) => items.map(({ name }) => name)

export function putSkill(dir: string, name: string, description = NOTES) {
  mkdirSync(join(dir, name), { recursive: true })
  writeFileSync(
    join(dir, name, 'SKILL.md'),
    `---\nname: ${name}\ndescription: ${description}\n---\nFollow the steps.\n`,
  )
}
