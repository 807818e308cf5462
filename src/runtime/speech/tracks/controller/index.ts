export { type ControllerOptions, TranslationController } from './controller.js'
export type { ControllerEvent } from './events.js'
