/** The output formats are pinned, since a role's own settings could round or garble values. */
const FORMATS = { bytea_output: 'hex', extra_float_digits: '3' }

/**
 * Every query names its index, and a fresh table has no statistics to say so. A sequential scan
 * would also make a serializable transaction conflict with every other write to that table.
 */
const PLANNER = { jit: 'off', enable_seqscan: 'off', enable_bitmapscan: 'off', enable_sort: 'off' }

export const FORMAT_SETTINGS = setLocal(FORMATS)
export const PLANNER_SETTINGS = setLocal(PLANNER)

/** All that could change what a host's statement gives, or how fast. */
export const SETTING_NAMES = Object.keys({ ...FORMATS, ...PLANNER })

/** An expression for their values, as the text of an array. */
export const CURRENT_SETTINGS = `ARRAY[${SETTING_NAMES.map((name) => `current_setting('${name}')`).join(', ')}]::text`

export function allowSorting(state: 'on' | 'off'): string {
  return setLocal({ enable_bitmapscan: state, enable_sort: state })
}

function setLocal(settings: Readonly<Record<string, string>>): string {
  return Object.entries(settings)
    .map(([name, value]) => `SET LOCAL ${name} = ${value}`)
    .join('; ')
}
