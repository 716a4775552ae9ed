import { type CallOptions, ignoredOptions, type OptionKeys, type Warn } from '../core/index.js'

const KEYS: OptionKeys<CallOptions> = {
  asTool: true,
  readOnly: true,
  maxChars: true,
  maxBytes: true,
  assetsUrl: true,
  taskId: true,
  remote: true,
  once: true,
  signal: true,
  waitSignal: true,
  isSignedIn: true,
  onProgress: true,
}

export function warnOfCallOptions(options: CallOptions, warn: Warn | undefined): void {
  const ignored = ignoredOptions('A call', options, KEYS)
  if (ignored) warn?.(ignored)
}
