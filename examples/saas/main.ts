import { setQuota } from './quota.js'
import { startService } from './service.js'
import { addUser } from './users.js'

const { DATABASE_URL: databaseUrl, DEMO_PASSWORD: password, PORT = '3000' } = process.env
if (!databaseUrl || !password) throw new Error('Set DATABASE_URL and DEMO_PASSWORD.')

const tenantNames = ['bakery', 'garage']
const service = await startService({ databaseUrl, tenantNames, port: Number(PORT), indexes: true })

// In place of sign-up and billing.
for (const tenant of service.tenants) {
  await addUser(tenant, 'ana', { email: `ana@${tenant.name}.example`, password })
  await setQuota(service.pool, tenant.name, 1000)
}

for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void service.stop())
console.log(`Listening on ${service.url}`)
