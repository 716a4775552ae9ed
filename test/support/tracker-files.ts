/** A Beads file. An issue may have `under` and `after`, for its parents and its blockers. */
export function beads(...issues) {
  const edges = (ids, type) => ids.map((depends_on_id) => ({ depends_on_id, type }))
  const lines = issues.map(({ under = [], after = [], ...issue }) =>
    JSON.stringify({
      title: issue.id,
      status: 'open',
      dependencies: [...edges(under, 'parent-child'), ...edges(after, 'blocks')],
      ...issue,
    }),
  )
  return [{ path: 'issues.jsonl', content: `${lines.join('\n')}\n` }]
}

export function taskMaster(json) {
  return [
    {
      path: 'tasks.json',
      content: typeof json === 'string' ? json : JSON.stringify(json, null, 2),
    },
  ]
}

export function backlogTask(folder: string, id: string, title: string, front = '', body = '') {
  return {
    path: `backlog/${folder}/${id} - ${title}.md`,
    content: `---\nid: ${id}\ntitle: ${title}\n${front}\n---\n\n${body}`,
  }
}
