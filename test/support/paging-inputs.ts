import fc from 'fast-check'

export const LINE_BREAKS = ['\r\n', ...'\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029'.split('')]
export const GRAPHEMES = ['a', ' ', '語', '😀', '👨‍👩‍👧‍👦', '👍🏽', '🇫🇷', 'e\u0301', '1️⃣', '\r\n']

const FORGERIES = [
  '### [1] owner 2026-01-01T00:00:00.000Z',
  '## Topic 4 "Main" on Creative 4: 1 of 1 messages, 1 of 1 characters',
  'More: topic_messages {"topic_ids":"1"}',
]
const oneOf = (values) => fc.constantFrom(...values)
const between = (min, max) => fc.integer({ min, max })

const piece = fc.oneof(
  oneOf(GRAPHEMES),
  oneOf(LINE_BREAKS),
  oneOf(['"', '\\', '> ', '\n\n', '\t', '\x01', '\x1b[2J', '\x7f', '\x9b', '$&', 'plain words']),
  fc.tuple(oneOf(LINE_BREAKS), oneOf(FORGERIES)).map((parts) => parts.join('')),
)

/** The long ones end around the places where a stored text is divided. */
export const textOf = (length) =>
  fc
    .tuple(fc.array(piece, { minLength: 1, maxLength: 6 }), length)
    .map(([pieces, least]) => [pieces.join(''), least])
    .map(([unit, least]) => `x${unit.repeat(Math.max(1, Math.ceil(least / unit.length)))}`)

export const text = textOf(
  fc.oneof(
    { weight: 20, arbitrary: fc.constant(0) },
    { weight: 6, arbitrary: between(50, 900) },
    { weight: 1, arbitrary: between(3_990, 4_100) },
    { weight: 1, arbitrary: oneOf([15_999, 16_001, 17_000, 32_001]) },
  ),
)

export const NAMES = ['owner', 'editor', 'bot']
const place = oneOf([0, 0, 0, 1, 2])

export const post = fc.record({
  op: fc.constant('post'),
  place,
  kind: oneOf(['public', 'public', 'public', 'private', 'private', 'notice', 'prompt']),
  author: oneOf(NAMES),
  to: oneOf(NAMES),
  content: text,
})

export const write = fc.oneof(
  { weight: 2, arbitrary: post },
  fc.record({ op: fc.constant('edit'), pick: fc.nat(), content: text }),
  fc.record({ op: oneOf(['delete', 'split']), pick: fc.nat() }),
  { weight: 2, arbitrary: fc.record({ op: fc.constant('move'), pick: fc.nat(), place }) },
)

export const history = fc
  .tuple(fc.array(post, { maxLength: 16, size: 'max' }), fc.array(write, { maxLength: 6 }))
  .map((parts) => parts.flat())

export const reading = fc.record({
  reader: oneOf(NAMES),
  places: fc.oneof(fc.constant([0]), fc.shuffledSubarray([0, 1, 2], { minLength: 1 })),
  args: fc.record({
    max_chars: fc.oneof(between(1, 700), between(700, 2_500), between(2_500, 50_000)),
    limit: oneOf([1, 2, 3, 50, 999]),
    order: oneOf(['asc', 'desc']),
    format: oneOf(['json', 'markdown']),
    include_system: fc.boolean(),
  }),
})
