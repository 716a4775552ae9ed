import { MessageCircleQuestion } from 'lucide-preact'
import type { VNode } from 'preact'
import type { Question } from '../../../../domain/scripts/index.js'
import { useViewer } from '../api/viewer.js'
import { Form, TextField } from '../parts/form.js'
import { Markdown } from '../parts/markdown.js'
import { linkTo } from '../route.js'
import { carryOn } from '../runs/carry-on.js'

export function QuestionCard({
  question: { run, script, topic_id, question, question_number, may_see_run },
}: {
  question: Question
}): VNode {
  const mayAnswer = useViewer().scope === 'full'
  return (
    <article class="card decision" aria-label={`Question of run ${run}`}>
      <header>
        <span class="badge">
          <MessageCircleQuestion size={18} />
        </span>
        <div class="grow">
          <h3>The script {script} asks</h3>
          <small>
            {may_see_run ? <a href={linkTo('runs', run)}>Run {run}</a> : `Run ${run}`} waits · asked{' '}
            <a href={linkTo('topics', topic_id)}>in this topic</a>
          </small>
        </div>
      </header>
      <Markdown text={question} />
      {mayAnswer && (
        <Form
          submit="Answer"
          onSubmit={(values) =>
            carryOn(run, { question: question_number, answer: values.text('answer') })
          }
        >
          <TextField name="answer" label="Your answer" rows={2} required />
        </Form>
      )}
    </article>
  )
}
