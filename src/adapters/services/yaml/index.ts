import type { Yaml } from '../../../ports/index.js'

/** The parser is loaded on first use, since most calls never need it. */
export const failsafeYaml: Yaml = {
  reader: async () => (await import('./read.js')).readYaml,
}
