import { expect } from 'vitest'
import { type Yaml, YamlError } from '../../ports/index.js'
import { type Cases, declareSuite, type PortContractOptions } from './suite.js'

async function read(yaml: Yaml, text: string): Promise<unknown> {
  return (await yaml.reader())(text)
}

export const YAML_CASES: Cases<Yaml> = {
  async 'every scalar stays text'(create) {
    expect(await read(await create(), 'a: 007\nb: [1.10, true]\nc:\n  d: 2026-01-01\n')).toEqual({
      a: '007',
      b: ['1.10', 'true'],
      c: { d: '2026-01-01' },
    })
  },

  async 'an empty document is null'(create) {
    expect(await read(await create(), '')).toBeNull()
  },

  async 'text that is not YAML throws a YamlError with its line'(create) {
    const reading = read(await create(), 'a: b\nc: d: e\n')
    await expect(reading).rejects.toBeInstanceOf(YamlError)
    await expect(reading).rejects.toHaveProperty('line', 2)
  },
}

export function yamlContract(options: PortContractOptions<Yaml>): void {
  declareSuite('YAML', YAML_CASES, options)
}
