interface BugReport {
  ticket: string | number
  title: string
  details?: string
}

export default async (report: BugReport, ctx: Context) => {
  // A webhook's body is whatever the sender posted.
  if (!report?.ticket || typeof report.title !== 'string' || !report.title.trim()) {
    throw new Error('A bug report needs a ticket and a title')
  }
  const { ticket, title, details } = report

  const { id }: { id: number } = await ctx.call('creative_create_service', {
    description: [title, `Ticket: ${ticket}`, details].filter(Boolean).join('\n\n'),
    tags: 'bug',
  })
  await ctx.files.put('reports', `${id}.json`, JSON.stringify(report))

  // The customer's words stay out of the message, where an @name would summon another agent.
  const { dispatched }: { dispatched: unknown[] } = await ctx.call('topic_message_create', {
    topic_id: id,
    content: '@triager Please triage this bug.',
  })
  // Mentioning an agent that does not exist is not refused.
  if (dispatched.length === 0)
    throw new Error(`Bug ${id} is filed, but no agent named triager got it`)

  const reply = await ctx.ask(
    `What should we tell the customer about ticket ${ticket} (bug ${id}: ${title})?`,
  )

  const response = await ctx.http('helpdesk', `/tickets/${encodeURIComponent(ticket)}/replies`, {
    method: 'POST',
    body: { text: reply },
  })
  // ctx.http does not throw on an error status.
  if (!response.ok)
    throw new Error(`The help desk refused the reply: ${response.status} ${response.body}`)

  return { id, reply }
}
