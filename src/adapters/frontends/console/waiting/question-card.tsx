import { MessageCircleQuestion } from 'lucide-preact'
import type { VNode } from 'preact'
import type { ListedQuestion } from '../../../../domain/questions/index.js'
import { change } from '../api/live.js'
import { useViewer } from '../api/viewer.js'
import { Button } from '../parts/button.js'
import { Form, TextField } from '../parts/form.js'
import { When } from '../parts/labels.js'
import { Markdown } from '../parts/markdown.js'
import { attempt, tell } from '../parts/toasts.js'
import { linkTo, linkToTask } from '../route.js'

/** The question of an agent or a script. A choice answers with one click. */
export function QuestionCard({ asked }: { asked: ListedQuestion }): VNode {
  const { question, topic_id, message_id, asker, text, choices, asked_at, task, run } = asked
  const mayAnswer = useViewer().scope === 'full'
  // A toast tells of a refusal, since the card goes if another has answered first.
  const send = (answer: string): Promise<void> =>
    attempt(async () => tell((await change('question_answer', { question, answer })).note))

  return (
    <article
      class="card decision"
      aria-label={task ? `Question about ${task.title}` : `Question of run ${run}`}
    >
      <header>
        <span class="badge">
          <MessageCircleQuestion size={18} />
        </span>
        <div class="grow">
          <h3 dir="auto">{task ? asker : `The script ${asker}`} asks</h3>
          <small>
            <Waiter asked={asked} /> waits · asked{' '}
            <a href={linkTo('topics', topic_id, { at: message_id })}>in this topic</a> ·{' '}
            <When time={asked_at} />
          </small>
        </div>
      </header>
      <Markdown text={text} />
      {choices.length > 0 && (
        <div class="actions answers" role="group" aria-label="Choices">
          {choices.map((choice) => (
            <Button key={choice} disabled={!mayAnswer} onClick={() => send(choice)}>
              <bdi>{choice}</bdi>
            </Button>
          ))}
        </div>
      )}
      {mayAnswer && (
        <Form submit="Answer" onSubmit={(values) => send(values.text('answer'))}>
          <TextField
            name="answer"
            label={choices.length > 0 ? 'Or your own answer' : 'Your answer'}
            rows={2}
            required
          />
        </Form>
      )}
    </article>
  )
}

function Waiter({ asked: { task, run, may_see_run } }: { asked: ListedQuestion }): VNode {
  if (task) {
    return (
      <a href={linkToTask(task.id)}>
        <bdi>{task.title}</bdi>
      </a>
    )
  }
  return may_see_run ? <a href={linkTo('runs', run)}>Run {run}</a> : <>Run {run}</>
}
