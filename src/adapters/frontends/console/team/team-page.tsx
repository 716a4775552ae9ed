import { Bot, Pencil, UserPlus } from 'lucide-preact'
import type { VNode } from 'preact'
import { type Actor, useMayOperate, useViewer } from '../api/viewer.js'
import { Button } from '../parts/button.js'
import { openDialog } from '../parts/dialog.js'
import { Avatar, Pill } from '../parts/labels.js'
import { PageHead } from '../parts/page-head.js'
import { Paged } from '../parts/paged.js'
import { ActorDialog } from './actor-dialog.js'
import { LEVEL_NAMES } from './levels.js'
import { Tokens } from './tokens.js'

export function TeamPage(): VNode {
  const { actor } = useViewer()
  const mayOperate = useMayOperate()
  return (
    <div class="view">
      <PageHead title="Team">
        {mayOperate && (
          <>
            <Button icon={UserPlus} onClick={() => openDialog(<ActorDialog kind="person" />)}>
              Add a person
            </Button>
            <Button
              icon={Bot}
              look="primary"
              onClick={() => openDialog(<ActorDialog kind="agent" />)}
            >
              Add an agent
            </Button>
          </>
        )}
      </PageHead>
      <div class="scroller column" tabIndex={0} role="group" aria-label="The team">
        <section class="stack">
          <h2>People and agents</h2>
          <Paged command="actor_list" args={{}} byHand>
            {({ actors }) => (
              <ul class="list card">
                {actors.map((one) => (
                  <Member key={one.id} actor={one} />
                ))}
              </ul>
            )}
          </Paged>
          <p class="none">
            In your project, <code>pleach connect claude</code> adds a coding agent; so do cursor,
            vscode, codex and gemini. <code>pleach work --as NAME -- COMMAND</code> makes any
            program answer for an agent.
          </p>
        </section>
        {actor.operator ? <Tokens /> : <p class="none">Operators add actors and manage tokens.</p>}
      </div>
    </div>
  )
}

function Member({ actor }: { actor: Actor }): VNode {
  const { name, kind, email, access, keywords } = actor
  const facts = [
    kind === 'agent' ? 'Agent' : 'Person',
    LEVEL_NAMES[access],
    email,
    actor.always && 'answers every message',
    keywords && `answers to ${keywords.join(', ')}`,
  ]
  return (
    <li>
      <Avatar name={name} />
      <div class="grow">
        <strong>
          <bdi>{name}</bdi>
        </strong>{' '}
        {actor.operator && <Pill tone="green">operator</Pill>}
        {actor.trusted && <Pill tone="amber">needs no approval</Pill>}{' '}
        {actor.private && <Pill>private</Pill>}
        <small>{facts.filter(Boolean).join(' · ')}</small>
      </div>
      {useMayOperate() && (
        <Button
          icon={Pencil}
          look="quiet"
          label={`Edit ${name}`}
          onClick={() => openDialog(<ActorDialog kind={kind} actor={actor} />)}
        />
      )}
    </li>
  )
}
