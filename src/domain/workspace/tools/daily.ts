import {
  type Command,
  type Parameter,
  type Parameters,
  parametersOf,
  present,
} from '../../core/index.js'

// The group `daily`: the work loop in few words, for a client that sends its tools with every
// request. A tool still takes all of its arguments, and `meta_tool` gives its whole description.

interface ShortForm {
  readonly description: string
  /** The arguments to list, each with its help, or `''` where its name says enough. */
  readonly shows: Readonly<Record<string, string>>
}

export const DAILY_GROUP = 'daily'

const TAGS = '"bug,ui"'
const BLOCKERS = 'Ids to finish first, as text: "12,45"'

const SHORT_FORMS: Readonly<Record<string, ShortForm>> = {
  brief: {
    description: 'Call this first: who you are, your claims, what is ready or unread, what next.',
    shows: {},
  },
  creative_ready: {
    description: 'List the free tasks, most urgent first, or claim one.',
    shows: {
      claim: 'Take the first; nobody else gets it',
      under: 'Only in this subtree',
      tags: TAGS,
    },
  },
  search: {
    description: 'Find the Creatives and messages that hold all the words.',
    shows: { query: '', cursor: 'next_cursor of the page before' },
  },
  creative_retrieval_service: {
    description: 'Read a Creative with its subtree, or with no id the whole plan.',
    shows: {
      id: '',
      query: '',
      level: '',
      tags: TAGS,
      progress_min: '',
      progress_max: '',
      updated_since: 'ISO 8601',
      include_comments: 'Add the newest messages',
      format: '',
      max_chars: '',
      cursor: '',
    },
  },
  creative_create_service: {
    description: 'Add a task, or a part of one.',
    shows: {
      description: 'Markdown; the first line is the title',
      parent_id: '',
      progress: '',
      after_id: '',
      before_id: '',
      blocked_by: BLOCKERS,
    },
  },
  creative_update_service: {
    description: 'Complete, edit, assign or move a Creative. Pass only what changes.',
    shows: {
      id: '',
      progress: '1 completes it; parents follow',
      description: 'Replaces the whole text',
      parent_id: '',
      assignee: '"me" claims it, "none" frees it',
      hold: 'Why it waits; keeps the claim. "" ends it',
      blocked_by: BLOCKERS,
    },
  },
  topic_messages: {
    description: 'Read topics from the newest message back. To go on, make the "More:" call.',
    shows: {
      topic_ids: 'As text: "12" or "12,45"',
      offset: '',
      cursor: '',
      limit: '',
      order: '',
      max_message_id: '',
      content_offset: '',
      include_system: '',
      max_chars: '',
      format: '',
    },
  },
  topic_message_create: {
    description: 'Post Markdown in a topic. An @mention gives that agent a turn.',
    shows: { topic_id: "A Creative's id is its Main topic", content: '' },
  },
  Skill: {
    description: "Load one of the team's skills before such a task, or find one.",
    shows: { name: '', query: '' },
  },
  meta_tool: {
    description:
      'Find (search), describe (get) and run any tool, also unlisted ones: topics, turns, ' +
      'batches, imports, scripts. get shows all arguments of a listed one.',
    shows: { action: '', tool_name: '', query: '', offset: '', arguments: "The tool's, for run" },
  },
}

export interface Listing {
  readonly description: string
  readonly inputSchema: Parameters
}

/** Undefined for a tool that is not in the group. */
export function shortListing(command: Command): Listing | undefined {
  const form = shortFormOf(command.name)
  if (!form) return undefined

  const { properties, ...whole } = parametersOf(command)
  const shown = Object.entries(form.shows).map(([key, description]): [string, Parameter] => {
    const { type, enum: choices } = present(properties[key], `argument ${key}`)
    return [key, { type, ...(description && { description }), ...(choices && { enum: choices }) }]
  })
  return {
    description: form.description,
    inputSchema: { ...whole, properties: Object.fromEntries(shown) },
  }
}

export function shortFormOf(name: string): ShortForm | undefined {
  return Object.hasOwn(SHORT_FORMS, name) ? SHORT_FORMS[name] : undefined
}
