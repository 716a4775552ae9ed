import type { ComponentChildren, VNode } from 'preact'
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks'
import { clearToast, messageOf } from './toasts.js'

/** What a form's fields hold. */
export class Values {
  constructor(private readonly data: FormData) {}

  text(name: string): string {
    const value = this.data.get(name)
    return typeof value === 'string' ? value : ''
  }

  isOn(name: string): boolean {
    return this.data.has(name)
  }

  choice<T extends string>(name: string, options: readonly T[]): T | undefined {
    return options.find((option) => option === this.text(name))
  }

  files(name: string): File[] {
    return this.data
      .getAll(name)
      .filter((one) => typeof one !== 'string')
      .filter((file) => file.name !== '')
  }
}

interface FormProps {
  readonly class?: string
  readonly submit: string
  readonly isDangerous?: boolean
  readonly disabled?: boolean
  /** Buttons beside the one that submits. */
  readonly others?: ComponentChildren
  readonly onSubmit: (values: Values) => Promise<unknown>
  readonly children?: ComponentChildren
}

/** A refusal shows in it, and what was typed stays. */
export function Form({
  submit,
  isDangerous,
  disabled,
  others,
  onSubmit,
  children,
  ...rest
}: FormProps): VNode {
  const [fault, setFault] = useState('')
  const [isBusy, setBusy] = useState(false)
  const actions = useRef<HTMLDivElement>(null)
  // A refusal shows just above the buttons, which in a tall form are below the fold.
  useLayoutEffect(() => {
    if (fault) actions.current?.scrollIntoView({ block: 'nearest' })
  }, [fault])

  const send = async (form: HTMLFormElement): Promise<void> => {
    if (isBusy || disabled) return
    setBusy(true)
    setFault('')
    clearToast()
    await onSubmit(new Values(new FormData(form))).catch((error: unknown) =>
      setFault(messageOf(error)),
    )
    setBusy(false)
  }
  return (
    <form
      class={`form ${rest.class ?? ''}`}
      onSubmit={(event) => {
        event.preventDefault()
        void send(event.currentTarget)
      }}
      onInput={() => setFault('')}
      onKeyDown={(event) => {
        if (event.key === 'Enter' && (event.ctrlKey || event.metaKey))
          event.currentTarget.requestSubmit()
      }}
    >
      {children}
      {fault && (
        <p class="notice fault" role="alert">
          {fault}
        </p>
      )}
      <div class="actions" ref={actions}>
        <button
          class={`button ${isDangerous ? 'danger' : 'primary'}`}
          aria-busy={isBusy}
          disabled={disabled}
        >
          {submit}
        </button>
        {others}
      </div>
    </form>
  )
}

interface FieldProps {
  readonly name: string
  readonly label: string
  readonly hint?: string
}

interface TextProps extends FieldProps {
  readonly value?: string
  readonly required?: boolean
  readonly secret?: boolean
  /** With this, it takes several lines. */
  readonly rows?: number
}

export function TextField({ name, label, hint, value, required, secret, rows }: TextProps): VNode {
  const id = useId()
  const common = {
    id,
    name,
    required,
    defaultValue: value,
    autoComplete: 'off',
    'aria-describedby': hint && `${id}-hint`,
  }
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {rows ? (
        <textarea {...common} rows={rows} />
      ) : secret ? (
        <input {...common} type="password" />
      ) : (
        <input {...common} type="text" />
      )}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  )
}

/** Each a value and its label. */
export type Options = readonly (readonly [string, string])[]

export function OptionList({ options, value }: { options: Options; value?: string }): VNode {
  return (
    <>
      {options.map(([option, text]) => (
        <option key={option} value={option} selected={option === value}>
          {text}
        </option>
      ))}
    </>
  )
}

export function SelectField({
  name,
  label,
  hint,
  ...list
}: FieldProps & { options: Options; value?: string }): VNode {
  const id = useId()
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select id={id} name={name}>
        <OptionList {...list} />
      </select>
      {hint && <small>{hint}</small>}
    </div>
  )
}

export function CheckField({ name, label, hint, isOn }: FieldProps & { isOn?: boolean }): VNode {
  return (
    <label class="check">
      <input type="checkbox" name={name} defaultChecked={isOn} />
      <span>
        {label} {hint && <small>{hint}</small>}
      </span>
    </label>
  )
}
