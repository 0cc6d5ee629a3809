export type { Answer } from '../schema/check.js';
export type { Reason } from '../schema/decision.js';
export type { HostFacts, SessionLimits } from '../schema/session.js';
export {
  type NoteOptions,
  type Promotion,
  type Recalled,
  type RecallOptions,
  type RecordInfo,
  SessionMemory,
} from './memory.js';
export { Refusal } from './refusal.js';
export { type CallOptions, type Permit, type Question, Session, type SessionOptions } from './session.js';
export { RequestError } from './transport.js';
export type { ContentFacts } from './values.js';
export { type ClientOptions, Zonegate } from './zonegate.js';
