import { SpanStatusCode, type Tracer } from '@opentelemetry/api'
import { type Middleware, PleachError } from 'pleach'

/** A span for each call. The calls that it leads to are its children. */
export function tracing(tracer: Tracer): Middleware {
  return (call, next) => {
    // Arguments and error messages hold users' text, so they stay out of the trace.
    const attributes = {
      'pleach.actor.id': call.actor.id,
      'pleach.via': call.via,
      'pleach.writes': call.writes,
      'pleach.rehearsal': call.rehearsal,
    }

    return tracer.startActiveSpan(call.command, { attributes }, async (span) => {
      try {
        return await next()
      } catch (error) {
        const code = error instanceof PleachError ? error.code : 'internal'
        span.setAttribute('pleach.refusal', code)
        if (code !== 'approval_required') span.setStatus({ code: SpanStatusCode.ERROR })
        throw error
      } finally {
        span.end()
      }
    })
  }
}
