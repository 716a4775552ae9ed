export { awkwardText, markdownPlan } from './arbitraries.js'
export { type Outcome, runCommands } from './commands/run.js'
export { commandSequence, type SymbolicCall, type SymbolicId } from './commands/sequence.js'
export {
  clockContract,
  markdownContract,
  type PortContractOptions,
  randomContract,
  yamlContract,
} from './port-contracts.js'
export { storeContract, type StoreContractOptions } from './store-contract.js'
export type { Backing, Outage } from './store/rig.js'
