import type { VNode } from 'preact'
import { toJson } from '../../../../domain/core/index.js'
import type { CreativeDetail } from '../../../../domain/planning/index.js'

/** Rows for the list of properties. A host's program keeps these, so they are only shown. */
export function HostData({ creative }: { creative: CreativeDetail }): VNode {
  const { external_id, fields } = creative
  return (
    <>
      {external_id !== undefined && (
        <>
          <dt>External id</dt>
          <dd class="host-data">
            <code>{external_id}</code>
          </dd>
        </>
      )}
      {fields && (
        <>
          <dt>Fields</dt>
          <dd class="host-data">
            {Object.entries(fields).map(([key, value]) => (
              <div key={key}>
                <bdi class="muted">{key}</bdi> <code>{toJson(value)}</code>
              </div>
            ))}
          </dd>
        </>
      )}
    </>
  )
}
