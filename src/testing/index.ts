export { STORE_CASES, storeContract, type StoreContractOptions } from './store-contract.js'
export { type Backing, runCase, type StoreCase } from './store/rig.js'
