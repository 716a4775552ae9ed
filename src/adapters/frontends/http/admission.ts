import { callerRef } from '../../../domain/access/index.js'
import { PleachError } from '../../../ports/index.js'
import { Throttle } from './throttle.js'
import { type Authenticate, nobody, type Tenant, type Visitor } from './visitors.js'

export class Throttled extends PleachError {
  constructor(
    what: string,
    readonly seconds: number,
  ) {
    super('unavailable', `Too many ${what}. Try again in ${seconds} s.`)
  }
}

/** Authentication and rate limits. `address` is the client's. */
export class Admission {
  private readonly strangers = new Throttle(20, 0.5)
  private readonly floods: Throttle
  private readonly workspaceIds = new WeakMap<object, number>()
  private workspaceCount = 0

  constructor(
    private readonly authenticate: Authenticate<Tenant>,
    requestsPerSecond: number,
  ) {
    this.floods = new Throttle(requestsPerSecond * 2, requestsPerSecond)
  }

  /** Identifies the visitor, and counts the request against them. */
  async admit(request: Request, address: string | undefined): Promise<Visitor> {
    const identify = () => this.identify(request)
    const isGuess = request.headers.has('Authorization')
    const visitor = await (isGuess ? this.guard(address, identify) : identify())

    slow(this.floods, this.keyOf(visitor), 'requests')
    return visitor
  }

  /** Equal for the same actor of the same workspace. */
  keyOf({ workspace, actor }: Visitor): string {
    return `${this.idOf(workspace)} ${JSON.stringify(callerRef(actor))}`
  }

  /** A webhook has no actor, so it counts against its address, in each workspace. */
  admitHook(workspace: Tenant['workspace'], address: string | undefined): void {
    slow(this.floods, `hooks ${this.idOf(workspace)} ${address}`, 'requests')
  }

  async identify(request: Request): Promise<Visitor> {
    const tenant = await this.authenticate(request)
    if (!tenant || tenant.actor === undefined || tenant.actor === null) throw nobody()
    return { workspace: tenant.workspace, actor: tenant.actor, readOnly: tenant.readOnly }
  }

  /** Whether the request would be the same visitor's now. If not, their next request says why. */
  isStill({ actor }: Visitor, request: Request): Promise<boolean> {
    return this.identify(request).then(
      (current) => JSON.stringify(current.actor) === JSON.stringify(actor),
      () => false,
    )
  }

  /** For a webhook or an image, whose URL is its key. Who is logged in does not matter. */
  async workspaceOf(request: Request): Promise<Tenant['workspace']> {
    const tenant = await this.authenticate(request)
    if (tenant) return tenant.workspace
    throw new PleachError(
      'not_found',
      'No workspace is known for this URL. Check it. To serve webhooks and images with no login, the authenticate option has to give { workspace }.',
    )
  }

  /** Only failures are counted, so a guesser behind the same proxy locks nobody out. */
  guard<T>(address: string | undefined, attempt: () => Promise<T>): Promise<T> {
    return attempt().catch((error: unknown) => {
      if (error instanceof PleachError && error.code === 'unauthenticated')
        slow(this.strangers, address ?? '', 'bad tokens')
      throw error
    })
  }

  private idOf(workspace: Tenant['workspace']): number | undefined {
    if (!this.workspaceIds.has(workspace)) this.workspaceIds.set(workspace, ++this.workspaceCount)
    return this.workspaceIds.get(workspace)
  }
}

function slow(throttle: Throttle, key: string, what: string): void {
  const seconds = throttle.take(key, performance.now())
  if (seconds > 0) throw new Throttled(what, seconds)
}
