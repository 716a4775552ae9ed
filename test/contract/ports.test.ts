import { markdownIt } from '../../src/adapters/services/markdown/index.js'
import { systemClock } from '../../src/adapters/services/system/clock.js'
import { systemRandom } from '../../src/adapters/services/system/random.js'
import { failsafeYaml } from '../../src/adapters/services/yaml/index.js'
import {
  clockContract,
  markdownContract,
  randomContract,
  yamlContract,
} from '../../src/testing/index.js'
import { fakeClock } from '../support/workspace.js'

clockContract({ name: 'the system', create: () => systemClock })
clockContract({ name: "the tests' clock", create: () => fakeClock() })
randomContract({ name: 'the system', create: () => systemRandom })
markdownContract({ name: 'markdown-it', create: () => markdownIt })
yamlContract({ name: 'yaml', create: () => failsafeYaml })
