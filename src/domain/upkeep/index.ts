export { type BackupReport, writeBackup, type WriteText } from './backup.js'
export { diagnosisText } from './doctor.js'
export { upkeepModule } from './module.js'
export { loadBackup, type TextChunks } from './restore.js'
