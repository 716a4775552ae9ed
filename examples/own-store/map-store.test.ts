import { storeContract } from 'pleach/testing'
import { MapDatabase, MapStore } from './map-store.js'

storeContract({
  name: 'MapStore',
  create() {
    const database = new MapDatabase()
    return {
      connect: () => new MapStore(database),
      outages: {
        'a cut connection'() {
          database.isReachable = false
          return () => (database.isReachable = true)
        },
      },
    }
  },
})
