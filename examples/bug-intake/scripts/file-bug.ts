// Files a reported bug, hands it to an agent, asks a person, and tells the help desk.

interface Report {
  ticket: string
  title: string
  details?: string
}

export default async (report: Report, ctx: Context) => {
  const { id } = await ctx.call('creative_create_service', {
    description: `${report.title}\n\n${report.details ?? ''}`,
    tags: 'bug',
  })
  await ctx.files.put('reports', `${id}.json`, JSON.stringify(report))

  const topic = await ctx.call('topic_create', {
    creative_id: id,
    name: 'Triage',
    primary_agent: 'triager',
  })
  await ctx.call('topic_message_create', {
    topic_id: topic.id,
    content: 'Find the cause of this bug, and say how bad it is.',
  })
  const reply = await ctx.ask(`What shall we tell the customer about "${report.title}"?`, {
    topic_id: id,
  })

  const path = `/tickets/${encodeURIComponent(report.ticket)}/replies`
  const sent = await ctx.http('helpdesk', path, { method: 'POST', body: { text: reply } })
  if (!sent.ok) throw new Error(`The help desk answered ${sent.status}`)
  return { id, reply }
}
