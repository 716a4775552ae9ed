import { PleachError } from '../../../ports/index.js'
import { Throttle } from './throttle.js'
import { type Authenticate, nobody, type Visitor } from './visitors.js'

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
    private readonly authenticate: Authenticate,
    requestsPerSecond: number,
  ) {
    this.floods = new Throttle(requestsPerSecond * 2, requestsPerSecond)
  }

  /** Identifies the visitor, and counts the request against them. */
  async admit(request: Request, address: string | undefined): Promise<Visitor> {
    const identify = () => this.identify(request)
    const isGuess = request.headers.has('Authorization')
    const visitor = await (isGuess ? this.guard(address, identify) : identify())

    const { workspace, actor } = visitor
    if (!this.workspaceIds.has(workspace)) this.workspaceIds.set(workspace, ++this.workspaceCount)
    slow(this.floods, `${this.workspaceIds.get(workspace)} ${actor}`, 'requests')
    return visitor
  }

  /** A webhook has no actor, so it counts against its address. */
  admitHook(address: string | undefined): void {
    slow(this.floods, `hooks ${address}`, 'requests')
  }

  async identify(request: Request): Promise<Visitor> {
    return (await this.authenticate(request)) ?? Promise.reject(nobody())
  }

  /** Only failures are counted, so a guesser behind the same proxy locks nobody out. */
  guard<T>(address: string | undefined, attempt: () => Promise<T>): Promise<T> {
    return attempt().catch((error: unknown) => {
      if (error instanceof PleachError && error.code === 'unauthenticated')
        slow(this.strangers, address ?? '', 'bad tokens')
      throw error
    })
  }
}

function slow(throttle: Throttle, key: string, what: string): void {
  const seconds = throttle.take(key, performance.now())
  if (seconds > 0) throw new Throttled(what, seconds)
}
