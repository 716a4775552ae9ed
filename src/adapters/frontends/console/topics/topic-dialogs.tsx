import type { VNode } from 'preact'
import { counted } from '../../../../domain/core/index.js'
import type { CreativeDetail } from '../../../../domain/planning/index.js'
import type { PageMessage, TopicPayload } from '../../../../domain/topics/index.js'
import { change } from '../api/live.js'
import { useViewer } from '../api/viewer.js'
import { FormDialog } from '../parts/dialog.js'
import { SelectField, TextField, type Values } from '../parts/form.js'
import { go, linkTo } from '../route.js'

function AgentField({
  creative,
  pinned,
}: {
  creative: CreativeDetail
  pinned?: TopicPayload['primary_agent']
}): VNode {
  const { team, isTeamCut } = useViewer()
  if (isTeamCut)
    return (
      <TextField
        name="agent"
        label="Pinned agent"
        hint="A name, or nothing. It answers every message here that mentions no other agent."
        value={pinned?.name}
      />
    )

  const agents = team.filter(({ id }) => id === pinned?.id || creative.pinnable?.includes(id))
  return (
    <SelectField
      name="agent"
      label="Pinned agent"
      hint={
        agents.length > 0
          ? 'It answers every message here that mentions no other agent.'
          : 'No agent may post here yet.'
      }
      value={String(pinned?.id)}
      options={[['none', 'None'], ...agents.map(({ id, name }) => [String(id), name] as const)]}
    />
  )
}

function agentIn(values: Values): string {
  return values.text('agent').trim() || 'none'
}

export function NewTopicDialog({ creative }: { creative: CreativeDetail }): VNode {
  const create = async (values: Values): Promise<void> => {
    const agent = agentIn(values)
    const { id } = await change('topic_create', {
      creative_id: creative.id,
      name: values.text('name') || undefined,
      primary_agent: agent === 'none' ? undefined : agent,
    })
    go(linkTo('topics', id))
  }
  return (
    <FormDialog title="New topic" submit="Create" onSubmit={create}>
      <TextField name="name" label="Name" />
      <AgentField creative={creative} />
    </FormDialog>
  )
}

export function PinDialog({
  topic,
  creative,
}: {
  topic: TopicPayload
  creative: CreativeDetail
}): VNode {
  const save = async (values: Values): Promise<void> => {
    const primary_agent = agentIn(values)
    const pinned = topic.primary_agent
    if ([String(pinned?.id ?? 'none'), pinned?.name].includes(primary_agent)) return
    await change('topic_update', { topic_id: topic.id, primary_agent })
  }
  return (
    <FormDialog title="Pin an agent" submit="Save" onSubmit={save}>
      <AgentField creative={creative} pinned={topic.primary_agent} />
    </FormDialog>
  )
}

export function RenameDialog({ topic }: { topic: TopicPayload }): VNode {
  const rename = async (values: Values): Promise<void> => {
    const name = values.text('name')
    if (name !== topic.name) await change('topic_update', { topic_id: topic.id, name })
  }
  return (
    <FormDialog title="Rename the topic" submit="Rename" onSubmit={rename}>
      <TextField name="name" label="Name" value={topic.name} required />
    </FormDialog>
  )
}

export function BranchDialog({
  topic,
  messages,
}: {
  topic: TopicPayload
  messages: readonly PageMessage[]
}): VNode {
  const hidden = messages.filter((message) => message.private).length
  const branch = async (values: Values): Promise<void> => {
    const { id } = await change('topic_branch', {
      source_topic_id: topic.id,
      comment_ids: messages.map((message) => message.id),
      name: values.text('name') || undefined,
    })
    go(linkTo('topics', id))
  }
  return (
    <FormDialog
      title={`Branch with ${counted(messages.length, 'message')}`}
      submit="Branch"
      onSubmit={branch}
    >
      <TextField
        name="name"
        label="Name of the new topic"
        hint="It starts with copies. The originals stay here."
      />
      {hidden > 0 && (
        <p class="notice warning">
          You ticked {counted(hidden, 'private message')}. A copy is private to the same parties:
          nobody else sees it in the new topic, and no agent gets it in a public turn.
        </p>
      )}
    </FormDialog>
  )
}
