import { Shared } from '../shared-value.js'

/** Whether the tab is out of sight. */
export const isHidden = new Shared(document.hidden)
document.addEventListener('visibilitychange', () => isHidden.set(document.hidden))
