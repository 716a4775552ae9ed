export interface HttpRequest {
  readonly method: string
  readonly url: string
  readonly headers: Readonly<Record<string, string>>
  readonly body?: string
}

export interface HttpResponse {
  readonly status: number
  /** With their names in lower case. */
  readonly headers: Readonly<Record<string, string>>
  readonly body: string
}

export interface HttpFailure {
  /** Holds nothing of the request. */
  readonly failure: string
  /** False only where it is certain that the outside service received nothing. */
  readonly maybeSent: boolean
}

export interface Network {
  /**
   * Sends it once, follows no redirect, and never rejects. An answer that breaks off, or has more
   * than `maxBytes` once unpacked, is a failure.
   */
  send(request: HttpRequest, maxBytes: number): Promise<HttpResponse | HttpFailure>
}
