import * as nodeFs from 'node:fs'
import { cronCalendar } from '../../src/adapters/services/calendar/index.js'
import { markdownIt } from '../../src/adapters/services/markdown/index.js'
import { fetchNetwork } from '../../src/adapters/services/network/index.js'
import { quickJs } from '../../src/adapters/services/quickjs/index.js'
import { systemClock } from '../../src/adapters/services/system/clock.js'
import { sha256 } from '../../src/adapters/services/system/digest.js'
import { systemRandom } from '../../src/adapters/services/system/random.js'
import { keyVault } from '../../src/adapters/services/vault/index.js'
import { failsafeYaml } from '../../src/adapters/services/yaml/index.js'
import { MultiSource } from '../../src/domain/skills/index.js'
import {
  calendarContract,
  clockContract,
  digestContract,
  markdownContract,
  networkContract,
  quarantineContract,
  randomContract,
  sandboxContract,
  skillEvaluatorContract,
  skillSourceContract,
  vaultContract,
  yamlContract,
} from '../../src/testing/index.js'
import { folderQuarantine, folderSource, ourEvaluator } from '../support/skill-harnesses.js'
import { fakeClock, tempFolder } from '../support/workspace.js'

clockContract({ name: 'the system', create: () => systemClock })
clockContract({ name: "the tests' clock", create: () => fakeClock() })
randomContract({ name: 'the system', create: () => systemRandom })
markdownContract({ name: 'markdown-it', create: () => markdownIt })
yamlContract({ name: 'yaml', create: () => failsafeYaml })
calendarContract({ name: 'croner', create: () => cronCalendar })
digestContract({ name: 'SHA-256', create: () => sha256 })
networkContract({ name: 'fetch', create: () => fetchNetwork })
sandboxContract({ name: 'QuickJS', create: () => quickJs })
vaultContract({ name: 'a given key', create: () => keyVault({ key: 'a phrase' }) })

skillSourceContract({ name: 'a folder in memfs', create: () => folderSource() })
skillSourceContract({ name: 'a real folder', create: () => folderSource(nodeFs, tempFolder()) })
skillSourceContract({
  name: 'several sources as one',
  create() {
    const harness = folderSource()
    const { source } = harness
    return { ...harness, source: new MultiSource([folderSource().source, source]) }
  },
})

quarantineContract({ name: 'a folder in memfs', create: () => folderQuarantine() })
quarantineContract({ name: 'a real folder', create: () => folderQuarantine(nodeFs, tempFolder()) })
skillEvaluatorContract({ name: 'the built-in one', create: ourEvaluator })
