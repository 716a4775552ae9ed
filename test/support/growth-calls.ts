import { parametersOf } from '../../src/domain/core/commands/parameters.js'
import { hash, POLICY, workerOf } from './attempt-team.js'
import { activate, create, DOT, draft, FOLDER, park, WORK, YEARLY } from './growth-workspace.js'
import { script } from './scripts.js'
import { beads } from './tracker-files.js'

/** A sound value for a parameter, by its name. Others get one by their type. */
const valuesAt = ({ id, leaf, sibling, topic, message, guest, agent, name, run }) => [
  [/^(id|under|creative_id|parent_id)$/, id],
  [/^(ids|origin_id)$/, leaf],
  [/^(blocked_by|\w+_blockers|before_id)$/, sibling],
  [/topic_ids?$/, topic],
  [/^(comment_ids|reply_to|from_id|\w*message_id)$/, message],
  [/^(actor|for|to|assignee)$/, guest],
  [/agent$/, agent],
  [/^(name|script|store|external_id)$/, name],
  [/^run$/, run],
  [/tags$/, 'ui'],
  [/^updated_/, '2020-01-01T00:00:00Z'],
  [/^progress_min$|offset$/, 0],
  [/^max_chars$/, 2000],
  [/^(wait|expires)$/, (type) => (type === 'string' ? '1s' : 1)],
  [/^lease$/, 60],
  [/^(after|step|question|version)$/, (type) => (type === 'string' ? '1' : 1)],
  [/^(input|body)$/, '{}'],
  [/^fields$/, { size: 3 }],
  [/^schedule$/, YEARLY],
  [/^timezone$/, 'UTC'],
  [/^email$/, 'a@example.com'],
  [/^connection$/, 'shop'],
  [/^markdown$/, '- [ ] The needle'],
  [/^files$/, beads({ id: 'new-1' })],
  [/^images$/, [DOT]],
  [/^(filename|data)$/, (_, key) => DOT[key]],
]

const BY_TYPE = { boolean: true, integer: 1, number: 1, string: 'needle', array: [], object: {} }

const post = async ({ caller, topic }) => ({
  id: (await caller.call('message_post', { topic_id: topic, content: 'Mine' })).id,
})
const image = async ({ owner, message }) =>
  /pleach:\/\/assets\/([\w-]+)/.exec(
    JSON.stringify(await owner.call('message_show', { id: message })),
  )
const turn = async ({ owner, agent }) => ({
  task_id: (await owner.as(agent).call('task_next')).task_id,
})
const approval = async ({ owner, agent, leaf }) => ({ id: await park(owner.as(agent), leaf) })
const attempt = ({ owner, agent, sibling }) => workerOf(owner, agent).take({ under: sibling })
const submitted = async (at) => {
  const { creative_id: id, commit } = await (await attempt(at)).submit(true, WORK)
  return { id, commit }
}
const lastAttempt = async (at) => {
  const { id } = await submitted(at)
  return { id, attempt: (await at.owner.call('attempt_show', { id })).id }
}
const token = ({ owner, guest }) => owner.call('token_create', { for: guest, scope: 'full' })
const link = async ({ owner }) => ({
  secret: (await owner.call('sign_in_link', { actor: 'owner' })).secret,
})
const signIn = async (at) => ({ token: (await at.owner.call('sign_in', await link(at))).token })
const after = (name, args) => async (at) => {
  await at.owner.call(name, args(at))
}
const deactivated = after('actor_deactivate', ({ guest }) => ({ actor: guest }))
const evaluated = after('skill_evaluate', ({ name }) => ({ name }))
const credential = after('credential_set', () => ({ connection: 'shop', value: 'a key' }))
const tie = async ({ owner, id: parent_id }, more = '') => {
  const tied = { file: 'tasks.md', markdown: `# Tied\n\n- [ ] Step\n${more}` }
  return { tied, id: (await owner.call('creative_sync', { ...tied, parent_id })).id }
}
const largeTie = async (at) => {
  const { descendant_count } = await at.owner.call('creative_subtree', { id: at.id })
  return tie(at, '- [ ] More\n'.repeat(descendant_count / 4))
}
const fresh = () => ({ name: 'fresh' })
const file = () => ({ name: 'a.txt' })
const among = ({ sibling }) => ({ after_id: sibling })

/**
 * For a command that the values above do not suit: prepares what it needs, and gives values of its
 * own. A `Set` holds several to try, and `with` holds arguments for every call.
 */
const OWN = {
  search: () => ({ query: new Set(['needle', '日本']) }),
  creative_list: () => ({ state: new Set(['open', 'all', 'done', 'blocked']), priority: '1' }),
  creative_context: ({ id }) => ({ id: new Set([id, new Along({ id, cursor: 'part-1.0' })]) }),
  creative_retrieval_service: () => ({
    anywhere: new Along({ anywhere: true, progress_min: 0 }),
  }),
  creative_create_service: (at) => ({
    ...among(at),
    external_id: 'new',
    with: { description: 'New', parent_id: at.id },
    origin_id: new Whole({ origin_id: at.sibling, parent_id: at.id }),
  }),
  creative_update_service: async ({ owner, id, sibling, guest, agent }) => {
    const other = await create(owner)
    for (const actor of [guest, agent])
      await owner.call('creative_share', { id: other, actor, level: 'write' })
    const places = { parent_id: other, after_id: other, before_id: other }
    const blockers = { blocked_by: other, add_blockers: other }
    const { version } = await owner.call('creative_detail', { id: sibling })
    return {
      id: new Set([id, sibling]),
      ...places,
      ...blockers,
      external_id: 'new',
      html: new Along({ html: true, description: '<p>New</p>' }),
      if_version: new Whole({ id: sibling, if_version: version, priority: 0 }),
    }
  },
  creative_upsert: async ({ owner, id }) => {
    await create(owner, { parent_id: id, external_id: 'kept' })
    return { external_id: new Set(['kept', 'new']), with: { description: 'New', parent_id: id } }
  },
  creative_batch_service: ({ id, sibling }) => ({
    operations: new Set([
      [{ action: 'create', parent_id: id, description: 'New' }],
      [{ action: 'update', id, description: 'Changed' }],
      [{ action: 'delete', id: sibling }],
    ]),
  }),
  creative_complete: ({ sibling }) => ({ ids: sibling }),
  creative_undo_complete: async ({ caller, sibling }) => {
    await caller.call('creative_complete', { ids: [sibling] })
    return { id: sibling, version: (await caller.call('creative_detail', { id: sibling })).version }
  },
  creative_revert: async ({ owner, id }) => ({
    if_version: (await owner.call('creative_detail', { id })).version,
  }),
  creative_detail: ({ id, leaf }) => ({ id: new Set([id, leaf]) }),
  creative_undelete: async ({ owner, sibling }) => {
    await owner.call('creative_batch_service', { operations: [{ action: 'delete', id: sibling }] })
    return { id: sibling }
  },
  creative_sync: async (at) => {
    const { id, tied } = await tie(at)
    return {
      file: new Set([tied.file, 'new.md']),
      with: { markdown: '# Tied\n\n- [x] Step\n- [ ] Another\n' },
      markdown: '# Fresh\n\n- [ ] Unheard of\n',
      id: new Whole({ file: 'out.md', id: at.sibling }),
      same: new Whole({ ...tied, same: `3=${id + 1}` }),
    }
  },
  sync_list: async (at) => ({ file: (await tie(at)).tied.file }),
  sync_tick: async (at) => {
    const { id, tied } = await largeTie(at)
    return { id, markdown: tied.markdown }
  },
  sync_untie: async (at) => {
    const { id, tied } = await largeTie(at)
    return { id, file: tied.file }
  },
  import_check: () => ({
    with: { markdown: '- [ ] The needle' },
    files: new Whole({ files: beads({ id: 'new-1' }) }),
  }),
  topic_list: ({ id, topic }) => ({
    with: { creative_id: id },
    topic_ids: new Whole({ topic_ids: topic }),
  }),
  message_show: ({ message }) => ({ id: message }),
  message_edit: post,
  message_delete: post,
  message_post: async ({ caller, topic }) => ({
    with: { content: 'Hello' },
    uploads: [(await caller.call('image_upload', { topic_id: topic, ...DOT })).upload_id],
  }),
  topic_message_create: ({ agent }) => ({ content: new Set(['Hello', `@${agent} hello`]) }),
  topic_move: ({ sibling }) => ({ creative_id: sibling }),
  image_read: async (at) => ({ url: (await image(at))[0] }),
  asset_read: async (at) => ({ token: (await image(at))[1] }),
  task_finish: turn,
  task_heartbeat: turn,
  task_cancel: turn,
  attempt_next: () => ({
    with: POLICY,
    ...POLICY,
    review: 'none',
    max_cost: 1e6,
    max_attempts: 1e6,
  }),
  attempt_heartbeat: async (at) => (await attempt(at)).lease,
  attempt_report: async ({ owner, agent, id }) => {
    const worker = workerOf(owner, agent, { review: 'none' })
    const begin = async (more) =>
      worker.take({ under: await create(owner, { parent_id: id }), ...more })
    const [working, checking, approved] = [await begin(), await begin(), await begin()]
    const reviewing = await begin({ review: 'agent-0', runs_reviewer: true })
    const commit = hash(1)
    await checking.work({ commit })
    for (const one of [reviewing, approved]) await one.submit(true, { commit })
    const landing = await worker.take({ take: 'landing' })
    await landing.report('merged_check', { commit, passed: true })

    const holders = {
      checked: checking,
      reviewed: reviewing,
      worked: working,
      agent_failed: working,
    }
    const given = { commit, base: hash(0), changed: true, passed: true, files: ['a.txt'], ...WORK }
    const outcomes = [...Object.keys(holders), 'conflict', 'merged_check', 'landed', 'released']
    const whole = (outcome) =>
      new Whole({ ...(holders[outcome] ?? landing).lease, ...given, outcome })
    return { ...working.lease, ...given, outcome: new Set(outcomes.map(whole)) }
  },
  attempt_review: async (at) => ({ ...(await submitted(at)), with: { comments: 'Hm' } }),
  attempt_stop: lastAttempt,
  attempt_list: () => ({ stage: new Set(['in_review', 'working,failed']), before: 1e6 }),
  attempt_show: async (at) => {
    const { id } = await submitted(at)
    const { id: attempt, steps } = await at.owner.call('attempt_show', { id })
    return { id, attempt, step: steps[0].id, before: steps[1].id }
  },
  attempt_log: lastAttempt,
  attempt_diff: async (at) => {
    const diff = [{ ...WORK.diff[0], patch: '+The needle\n'.repeat(300) }]
    const { id, creative_id } = await (await attempt(at)).submit(true, { diff })
    return { id: creative_id, attempt: id, path: diff[0].path }
  },
  cron_cancel: async ({ caller, topic }) => ({
    id: (await caller.call('cron_create', { topic_id: topic, schedule: YEARLY, content: 'Hi' })).id,
  }),
  trigger_clear: after('trigger_set', ({ id, agent }) => ({ creative_id: id, agent })),
  approval_status: approval,
  approval_show: approval,
  approval_effect: approval,
  approval_approve: approval,
  approval_reject: approval,
  question_ask: ({ sibling }) => ({ with: { id: sibling }, id: sibling, choices: ['Yes', 'No'] }),
  question_answer: async ({ owner, agent, sibling: id }) => {
    const { question } = await owner.as(agent).call('question_ask', { id, text: 'Which?' })
    return { with: { id }, id, question }
  },
  actor_find: ({ guest }) => ({ external_id: guest }),
  actor_update: ({ guest, agent }) => ({ actor: new Set([guest, agent]) }),
  actor_deactivate: ({ guest, agent }) => ({ actor: new Set([guest, agent]), successor: 'owner' }),
  actor_reactivate: deactivated,
  actor_erase: async (at) => (await deactivated(at)) ?? { aliases: 'Gus' },
  token_revoke: async (at) => ({ id: (await token(at)).id }),
  token_check: async (at) => ({
    token: (await token(at)).token,
    browser: new Along({ browser: true, ...(await signIn(at)) }),
  }),
  setup_finish: async ({ owner }) => ({ token: (await owner.call('setup_begin')).token }),
  sign_in_link: async (at) => ({ token: (await token(at)).token }),
  sign_in: link,
  sign_out: signIn,
  Skill: () => ({ asset: new Whole({ name: 'deploy', asset: 'notes.txt' }) }),
  SkillDraft: () => ({ name: 'brew', description: 'Brew some tea', body: 'Boil it.' }),
  skill_show: () => ({ asset: new Whole({ name: 'deploy', asset: 'notes.txt' }) }),
  skill_review: fresh,
  skill_compare: ({ name }) => ({ name: new Set(['fresh', name]), version: 2 }),
  skill_promote: async ({ owner }) => ({
    name: 'fresh',
    digest: (await owner.call('skill_review', fresh())).digest,
  }),
  skill_discard: fresh,
  skill_import: fresh,
  skill_evaluate: () => ({ version: 2 }),
  skill_reject: () => ({ version: 2 }),
  skill_stage: async ({ owner, name }) => ({
    version: (await owner.call('skill_evaluate', { name })).version,
  }),
  skill_activate: async (at) => {
    await evaluated(at)
    const { version } = await at.owner.call('skill_stage', { name: at.name })
    const { stamp } = await at.owner.call('skill_compare', { name: at.name, version })
    return { version, stamp }
  },
  skill_rollback: async ({ owner, name }) => {
    await draft(owner, name, 'Be kind.')
    return { version: (await activate(owner, name)).version }
  },
  entity: ({ name }) => ({
    kind: 'script',
    version: new Whole({ kind: 'script', name, version: '1' }),
    delete: new Whole({ kind: 'script', name, delete: true }),
  }),
  apply: ({ name }) => ({ files: [...FOLDER, script(name, 'return 0')] }),
  probe: async (at) =>
    (await credential(at)) ?? {
      path: '/orders',
      method: 'GET',
      body: new Along({ method: 'POST', body: '{}', 'acknowledge-write': true }),
    },
  continue: () => ({ with: { answer: 'Yes' } }),
  run_retry: async ({ owner, name, store }) => {
    const { run } = await owner.call('run', { script: name, input: '"fail"' })
    await store.idle()
    return { run }
  },
  connection_enable: async (at) => (await credential(at)) ?? { name: 'shop' },
  hook_fire: async ({ owner }) => ({
    token: /\/hooks\/([\w-]+)/.exec(JSON.stringify(await owner.call('describe')))[1],
  }),
  file_write: async ({ owner, name: store }) => {
    const { upload_id } = await owner.call('file_write', {
      store,
      name: 'b.txt',
      data: 'AAEC',
      last: false,
    })
    const more = new Along({ name: 'b.txt', upload_id, offset: 3 })
    return { name: new Set(['a.txt', 'new.txt']), upload_id: more }
  },
  file_read: file,
  file_remove: file,
  meta_tool: () => ({ with: { tool_name: 'whoami', query: 'tree' } }),
  activity_list: () => ({ since: new Set(['last', '1h']), after: new Whole({ after: 5 }) }),
  activity_seen: () => ({ until: 5 }),
  attention_list: () => ({ kind: 'approval', after: 'approval:1' }),
  attention_dismiss: () => ({ kind: 'failed_run', keys: 'failed_run:1' }),
}

/** All the arguments of a call, for a parameter that does not go with the usual ones. */
class Whole {
  constructor(readonly args) {}
}

/** A parameter's value with the others that it needs, to add to the usual ones. */
class Along {
  constructor(readonly args) {}
}

function withValue(args, key, value) {
  if (value instanceof Whole) return value.args
  return { ...args, ...(value instanceof Along ? value.args : { [key]: value }) }
}

/** These narrow a read to one place, and are tried together with each other parameter. */
const PLACE = /^(id|under|topic_id)$/

/** The command with its required arguments alone, and with each choice of each other one. */
export async function callsOf(command, at) {
  const { properties, required = [] } = parametersOf(command)
  const own = (await OWN[command.name]?.(at)) ?? {}
  const named = valuesAt(at)
  const choicesOf = (key) => {
    const { type, enum: choices } = properties[key]
    if (key in own) return own[key] instanceof Set ? [...own[key]] : [own[key]]
    const value = named.find(([pattern]) => pattern.test(key))?.[1] ?? BY_TYPE[type]
    return choices ?? [typeof value === 'function' ? value(type, key) : value]
  }
  const withEach = (calls, key) =>
    calls.flatMap((args) => choicesOf(key).map((value) => withValue(args, key, value)))

  // A small budget is full at both sizes. A cursor is tried wherever an answer gives one.
  const always = [...required, ...('max_chars' in properties ? ['max_chars'] : [])]
  const optional = Object.keys(properties).filter(
    (key) => !always.includes(key) && key !== 'cursor',
  )
  const bare = always.reduce(withEach, [{ ...own.with }])
  const places = optional.filter((key) => PLACE.test(key))
  const bases = [...bare, ...places.flatMap((key) => withEach(bare, key))]
  const calls = [...bases, ...optional.flatMap((key) => withEach(bases, key))]
  return [...new Map(calls.map((args) => [JSON.stringify(args), args])).values()]
}
