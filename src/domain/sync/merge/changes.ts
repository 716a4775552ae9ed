import { unmoved } from '../../core/index.js'
import { differingFacts, fieldOf, TOP } from './facts.js'
import { type Families, familiesOf, type Item } from './item.js'
import { aftersIn, sameList } from './lists.js'
import type { Change, TreeEdit } from './outcome.js'
import { fieldOfEdit, type Result } from './result.js'
import { placeWords, subjectOf, titleOf, valueWords } from './words.js'

export function treeChanges(result: Result): Change[] {
  const made = result.edits.filter((edit) => !result.refused.has(edit))
  const describe = editDescriber(result)
  // A new item's blockers come with it.
  return made.flatMap((edit) =>
    edit.id < 0 && edit.kind !== 'create' ? [] : (describe(edit) ?? []),
  )
}

/** Puts edits of the tree in words. */
export function editDescriber(result: Result): (edit: TreeEdit) => Change | undefined {
  const hasMoves = result.edits.some(({ kind }) => kind === 'move')
  const families = familiesOf(hasMoves ? result.plan.inTree : [], (item) => item.tree)
  const afters = new Map([...families.values()].flatMap((siblings) => [...aftersIn(siblings)]))

  return (edit) => {
    const item = result.plan.items.get(edit.id)
    if (!item) return undefined
    const field = fieldOfEdit(edit, item)
    const change = (from: string, to: string): Change => ({
      ...subjectOf(result, item, field),
      from,
      to,
    })

    if (edit.kind === 'block') return change('', titleOf(result, edit.blocker))
    if (edit.kind === 'unblock') return change(titleOf(result, edit.blocker), '')
    if (edit.kind === 'move' && field === 'order') {
      return change(placeWords(result, afters.get(item.id)), placeWords(result, edit.after))
    }
    if (edit.kind === 'create') return change('', titleOf(result, item.id))
    return change(valueWords(result, item.tree, field), valueWords(result, item.planned, field))
  }
}

export function fileChanges(result: Result): Change[] {
  const { plan, written } = result
  const changesOf = (item: Item): Change[] => {
    const facts = written.lines.get(item.id)?.facts
    if (!item.file && !facts) return []
    if (!item.file || !facts) {
      const subject = subjectOf(result, item, 'item')
      return [{ ...subject, from: facts ? '' : subject.title, to: facts ? subject.title : '' }]
    }

    const fields = differingFacts(item.file, facts).map(fieldOf)
    return [...new Set(fields)].map((field) => ({
      ...subjectOf(result, item, field),
      from: valueWords(result, item.file, field),
      to: valueWords(result, facts, field),
    }))
  }

  const moves = movesBetween(
    result,
    familiesOf(plan.inFile, (item) => item.file),
    writtenOrder(result),
  )
  return [...[...plan.items.values()].flatMap(changesOf), ...moves]
}

export function writtenOrder({ plan, written }: Result): Families {
  const items = [...written.lines.keys()].flatMap((id) => plan.items.get(id) ?? [])
  return familiesOf(items, ({ id }) => written.lines.get(id)?.facts)
}

/** The fewest moves among siblings that make one order of the other. */
export function movesBetween(result: Result, from: Families, to: Families): Change[] {
  return [...from].flatMap(([parent, before]) => {
    const after = to.get(parent) ?? []
    if (sameList(before, after)) return []
    const [inPlace, was, is] = [unmoved(before, after), aftersIn(before), aftersIn(after)]

    return after
      .filter((id) => was.has(id) && !inPlace.has(id))
      .flatMap((id) => result.plan.items.get(id) ?? [])
      .map((item) => ({
        ...subjectOf(result, item, 'order'),
        from: placeWords(result, was.get(item.id) ?? TOP),
        to: placeWords(result, is.get(item.id) ?? TOP),
      }))
  })
}
