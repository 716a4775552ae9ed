import { expect, test } from 'vitest'
import { attemptTeam } from '../support/attempt-team.js'

async function inReview() {
  const team = await attemptTeam()
  const { commit } = await (await team.ann.take()).submit()
  const review = (verdict, comments?) =>
    team.owner.call('attempt_review', { id: team.first, commit, verdict, comments })
  return { ...team, commit, review }
}

test('work that comes back as it was sent back says so', async () => {
  const { ann, commit, review } = await inReview()
  await review('send_back', 'It needs a test')
  expect(await (await ann.take()).submit(true, { commit })).toMatchObject({
    stage: 'in_review',
    why: 'It is the work that was sent back, unchanged.',
  })
})

test("a suggested call's placeholder is no comment and no answer", async () => {
  const { owner, first, review } = await inReview()
  await expect(review('send_back', '…')).rejects.toThrow('what has to change')
  const answer = owner.call('question_answer', { id: first, answer: '…' })
  await expect(answer).rejects.toThrow('Put your answer')
})

test('a second approval says that the work waits to land', async () => {
  const { review } = await inReview()
  await review('approve')
  await expect(review('approve')).rejects.toThrow('past its review, and waits to land')
})
