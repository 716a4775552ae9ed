/**
 * pleach's commands, by name. It is empty here, where no module may know a later one. The build
 * fills it in the declarations that hosts get.
 */
export interface BuiltInCommands {}

/**
 * A host's commands, by name, for `scope.call` and `TOKENS.Workspace`. Once it has any, `scope.call`
 * takes no other name that is written out.
 *
 * @example
 * declare module 'pleach' {
 *   interface OwnCommands {
 *     file_bug: typeof fileBug
 *   }
 * }
 */
export interface OwnCommands {}

/** By name and no union, so that a handler's type needs only those of the commands that it calls. */
export interface KnownCommands extends BuiltInCommands, OwnCommands {}
