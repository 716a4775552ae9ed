import type { VNode } from 'preact'
import type { CreativeDetail } from '../../../../domain/planning/index.js'
import { Title } from '../parts/markdown.js'
import { linkTo } from '../route.js'

export function Crumbs({
  view,
  name = 'Tree',
  ancestors,
}: {
  view: string
  name?: string
  ancestors: CreativeDetail['ancestors']
}): VNode {
  return (
    <div class="crumbs">
      <a href={linkTo(view)}>{name}</a>
      {ancestors.map(({ id, title }) => (
        <a key={id} href={linkTo(view, id)}>
          <Title text={title} />
        </a>
      ))}
    </div>
  )
}
