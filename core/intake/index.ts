// The ways in which an incident begins. Nothing is stored until the evidence has been read.
export { addFiles } from './additions';
export { drop } from './drop';
export { handle, type Report, raiseByHand } from './events';
export { followUp } from './follow-up';
export { humanEvent } from './raising';
export { diagnose, type Triage, type TriageRequest, triage } from './triage';
