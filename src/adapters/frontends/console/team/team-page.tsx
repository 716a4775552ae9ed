import './team.css'
import { Bot, UserPlus } from 'lucide-preact'
import type { VNode } from 'preact'
import { isGuest } from '../../../../domain/access/index.js'
import type { Args } from '../api/calls.js'
import { useMayOperate, useViewer } from '../api/viewer.js'
import { Button } from '../parts/button.js'
import { openDialog } from '../parts/dialog.js'
import { PageHead } from '../parts/page-head.js'
import { Paged } from '../parts/paged.js'
import { ActorDialog } from './actor-dialog.js'
import { Member } from './member.js'
import { Tokens } from './tokens.js'

export function TeamPage(): VNode {
  const { actor, former } = useViewer()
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
          <Members args={{}} />
          {isGuest(actor) && <p class="none">These take part in what is shared with you.</p>}
          {mayOperate && (
            <p class="none">
              In your project, <code>pleach connect claude</code> adds a coding agent; so do cursor,
              vscode, codex and gemini. <code>pleach work --as NAME -- COMMAND</code> makes any
              program answer for an agent.
            </p>
          )}
        </section>
        {former.length > 0 && (
          <section class="stack">
            <h2>Deactivated</h2>
            <Members args={{ deactivated: true }} />
          </section>
        )}
        {actor.operator ? <Tokens /> : <p class="none">Operators add actors and manage tokens.</p>}
      </div>
    </div>
  )
}

function Members({ args }: { args: Args<'actor_list'> }): VNode {
  return (
    <Paged command="actor_list" args={args} byHand>
      {({ actors }) => (
        <ul class="list card">
          {actors.map((one) => (
            <Member key={one.id} actor={one} />
          ))}
        </ul>
      )}
    </Paged>
  )
}
