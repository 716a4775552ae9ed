import { context, SpanStatusCode } from '@opentelemetry/api'
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks'
import {
  BasicTracerProvider,
  InMemorySpanExporter,
  SimpleSpanProcessor,
} from '@opentelemetry/sdk-trace-base'
import { expect, onTestFinished, test } from 'vitest'
import { quota } from '../../examples/middleware/quota.js'
import { tracing } from '../../examples/middleware/tracing.js'
import { refusalOf, testWorkspace } from '../support/workspace.js'

const CREATE = 'creative_create_service'
const BATCH = 'creative_batch_service'
const TASK = { description: 'Sow the beans' }

/** A workspace with both, in which each actor may create twice a day. */
async function metered() {
  context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable())
  onTestFinished(() => context.disable())
  const exporter = new InMemorySpanExporter()
  const provider = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] })
  const clock = { now: new Date('2030-05-01T23:59Z') }

  const owner = await testWorkspace({
    around: [
      tracing(provider.getTracer('pleach')),
      quota({ commands: [CREATE, BATCH], perDay: 2, now: () => clock.now }),
    ],
  })
  await owner.call('actor_add', { name: 'bot', kind: 'agent' })
  exporter.reset()
  return { owner, bot: owner.as('bot'), clock, spans: () => exporter.getFinishedSpans() }
}

const byMetaTool = (actor) =>
  actor.call('meta_tool', { action: 'run', tool_name: CREATE, arguments: TASK })

test('a call through meta_tool is a child span, and no span holds users’ text', async () => {
  const { bot, spans } = await metered()
  await byMetaTool(bot)

  const [inner, outer] = spans()
  expect(spans().map(({ name }) => name)).toEqual([CREATE, 'meta_tool'])
  expect(inner.parentSpanContext.spanId).toBe(outer.spanContext().spanId)
  expect(inner.attributes).toMatchObject({ 'pleach.via': 'meta_tool', 'pleach.writes': true })
  expect(JSON.stringify(spans().map(({ attributes }) => attributes))).not.toContain('beans')
})

test('the quota holds for calls at once and by any way, for one actor and one day', async () => {
  const { owner, bot, clock, spans } = await metered()
  const outcomes = await Promise.allSettled([1, 2, 3].map(() => bot.call(CREATE, TASK)))
  expect(outcomes.flatMap(({ reason }) => reason?.code ?? [])).toEqual(['over_quota'])
  expect((await refusalOf(byMetaTool(bot))).code).toBe('over_quota')
  expect((await refusalOf(bot.transaction((tx) => tx.call(CREATE, TASK)))).code).toBe('over_quota')
  expect(spans().at(-1)).toMatchObject({
    status: { code: SpanStatusCode.ERROR },
    attributes: { 'pleach.refusal': 'over_quota' },
  })

  expect(await owner.call(CREATE, TASK)).toMatchObject({ success: true })
  clock.now = new Date('2030-05-02T00:00Z')
  expect(await bot.call(CREATE, TASK)).toMatchObject({ success: true })
})

test('a refusal, a repeat and asking are free, and an approved call counts for its agent', async () => {
  const { owner, bot, spans } = await metered()
  await refusalOf(bot.call(CREATE, { ...TASK, parent_id: 999 }))
  await bot.call(CREATE, TASK, { once: 'sow' })
  await bot.call(CREATE, TASK, { once: 'sow' })
  const asked = await refusalOf(bot.call(BATCH, { operations: [{ action: 'create', ...TASK }] }))
  expect(spans().at(-1).status.code).toBe(SpanStatusCode.UNSET)

  const { status } = await owner.call('approval_approve', { id: asked.approval_id })
  expect(status).toBe('approved')
  expect((await refusalOf(bot.call(CREATE, TASK))).code).toBe('over_quota')
})
