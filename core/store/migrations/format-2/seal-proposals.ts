import { createHash } from 'node:crypto';
import { reshape, type Step } from '../step';

/** A hash of format 1 left the wording out. People hold those hashes, so they stay, and the wording gets one beside them. */
export const sealProposals: Step = {
  database: (database) =>
    reshape(database, 'proposals', 'true', (proposal) => {
      const { title, cautions, drops, undo, check, runbook } = proposal;
      const wording = JSON.stringify([title, cautions, drops, undo, check, runbook]);
      proposal.seal = { hash: createHash('sha256').update(wording).digest('hex') };
    }),
};
