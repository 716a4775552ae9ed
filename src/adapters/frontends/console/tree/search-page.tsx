import { MessageSquare, Search } from 'lucide-preact'
import type { VNode } from 'preact'
import { firstLine, quoted } from '../../../../domain/core/index.js'
import type { Hit } from '../../../../domain/planning/index.js'
import { ActorName, When } from '../parts/labels.js'
import { Title } from '../parts/markdown.js'
import { PageHead } from '../parts/page-head.js'
import { Paged } from '../parts/paged.js'
import { anyOf } from '../parts/patterns.js'
import { Empty } from '../parts/states.js'
import { idIn, linkTo, type Route } from '../route.js'
import { StateIcon } from './marks.js'
import { OpenLink } from './open-link.js'
import { WithPanel } from './panel.js'

const SHORTCUTS = (
  <p>
    <code>#150</code> finds a task by its id, and <code>tag:ui</code> those with a tag.
  </p>
)

const NOTHING = (
  <Empty icon={Search} title="Nothing matches">
    <p>Every word has to occur, in a task or a message. Try fewer or shorter words.</p>
    {SHORTCUTS}
  </Empty>
)

/** By words in `q`, or by a `tag`. */
export function SearchPage({ at }: { at: Route }): VNode {
  const { q: query = '', tag } = at.query
  return (
    <WithPanel id={idIn(at.query.open)}>
      <PageHead
        title={tag ? `Tagged ${quoted(tag)}` : query ? `Results for ${quoted(query)}` : 'Search'}
      />
      <div class="scroller results">
        {tag ? (
          <Tagged key={tag} tag={tag} />
        ) : query ? (
          <Paged key={query} command="search" args={{ query }}>
            {({ results }, isFirst) =>
              results.length === 0 ? (
                isFirst && NOTHING
              ) : (
                <ul>
                  {results.map((hit) => (
                    <li key={`${hit.type} ${hit.id}`}>
                      <Result hit={hit} query={query} />
                    </li>
                  ))}
                </ul>
              )
            }
          </Paged>
        ) : (
          <Empty icon={Search} title="Find tasks and messages">
            <p>Type in the search box, and press Enter.</p>
            {SHORTCUTS}
          </Empty>
        )}
      </div>
    </WithPanel>
  )
}

function Tagged({ tag }: { tag: string }): VNode {
  return (
    <Paged command="creative_retrieval_service" args={{ tags: [tag], level: 1, format: 'json' }}>
      {({ creatives }, isFirst) =>
        creatives.length === 0 ? (
          isFirst && NOTHING
        ) : (
          <ul>
            {creatives
              .filter((one) => !one.description_offset)
              .map((one) => (
                <li key={one.id}>
                  <Found {...one} title={firstLine(one.description.trimStart())} />
                </li>
              ))}
          </ul>
        )
      }
    </Paged>
  )
}

interface FoundProps {
  readonly id: number
  readonly title: string
  readonly progress: number
  readonly note?: boolean
  readonly archived?: boolean
  readonly excerpt?: VNode | false
}

function Found({ id, title, progress, note, archived, excerpt }: FoundProps): VNode {
  return (
    <OpenLink class="result" id={id}>
      <StateIcon
        state={archived ? 'archived' : note ? 'note' : progress === 1 ? 'done' : 'group'}
      />
      <span>
        <strong>
          <Title text={title} />
        </strong>{' '}
        <span class="id">#{id}</span>
        {excerpt}
      </span>
    </OpenLink>
  )
}

function Result({ hit, query }: { hit: Hit; query: string }): VNode {
  const excerpt = <Excerpt text={hit.snippet} query={query} />
  if (hit.type === 'creative')
    return <Found {...hit} excerpt={hit.snippet !== hit.title && excerpt} />
  return (
    <a class="result" href={linkTo('topics', hit.topic_id, { at: hit.id })}>
      <span class="state plain">
        <MessageSquare size={17} />
      </span>
      <span>
        <strong>{hit.author ? <ActorName name={hit.author} /> : 'A notice'}</strong>{' '}
        <span class="id">
          on #{hit.creative_id}, <When time={hit.created_at} />
        </span>
        {excerpt}
      </span>
    </a>
  )
}

function Excerpt({ text, query }: { text: string; query: string }): VNode {
  const parts = text.split(new RegExp(`(${anyOf(query.split(/\s+/).filter(Boolean))})`, 'i'))
  return (
    <span class="excerpt" dir="auto">
      {parts.map((part, at) => (at % 2 === 1 ? <mark>{part}</mark> : part))}
    </span>
  )
}
