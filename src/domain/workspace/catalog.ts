import { accessModule } from '../access/index.js'
import { approvalsModule } from '../approvals/index.js'
import { attentionModule } from '../attention/index.js'
import { coreModule, type Format, formatOf, type Module } from '../core/index.js'
import { dispatchModule } from '../dispatch/index.js'
import { planningModule } from '../planning/index.js'
import { scriptsModule } from '../scripts/index.js'
import { skillsModule } from '../skills/index.js'
import { teamModule } from '../team/index.js'
import { topicsModule } from '../topics/index.js'
import { treeModule } from '../tree/index.js'
import { upkeepModule } from '../upkeep/index.js'
import { changeWait } from './change-wait.js'

/** Commands are listed in this order, and hooks run in it: the tree's before the topics'. */
const PARTS = [
  planningModule,
  accessModule,
  treeModule,
  topicsModule,
  dispatchModule,
  approvalsModule,
  teamModule((): readonly Module[] => MODULES),
  skillsModule,
  scriptsModule,
  coreModule,
] as const
const KEPT_UP = [...PARTS, attentionModule(PARTS)] as const
const BUILT_IN = [...KEPT_UP, upkeepModule(KEPT_UP)] as const

export const MODULES: readonly Module[] = BUILT_IN

export const SCHEMA: Format = formatOf(2, MODULES)

export type BuiltInCommand =
  (typeof BUILT_IN)[number]['commands'][number] | ReturnType<typeof changeWait>

export const COMMANDS: readonly BuiltInCommand[] = [
  ...BUILT_IN.flatMap(({ commands }): readonly BuiltInCommand[] => commands),
  changeWait(SCHEMA.tables.map(({ name }) => name)),
]
