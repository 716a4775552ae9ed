/**
 * The commands that the first release lacked. A host may have had one of that name by then, so
 * these give way to it. Every new command is added here.
 */
export const LATER_COMMANDS: readonly string[] = [
  'actor_deactivate',
  'actor_erase',
  'actor_find',
  'actor_reactivate',
  'approval_effect',
  'attention_dismiss',
  'attention_list',
  'creative_find',
  'creative_list',
  'creative_revert',
  'creative_similar',
  'creative_subtree',
  'creative_undo_complete',
  'creative_upsert',
  'creative_version',
  'event_list',
  'image_upload',
  'import_check',
  'message_show',
  'run_input',
  'run_retry',
  'skill_compare',
  'skill_show',
  'topic_mark_unread',
  'topic_recipients',
  'topic_stretch',
  'topic_unread',
]
