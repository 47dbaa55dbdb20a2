import { investigate } from '../../core/diagnosis/investigator';
import type { Facts } from '../../core/findings/facts';
import { gatherHere } from '../../core/gathering/gather-job';
import { saved } from './packets';
import { scratch } from './scratch';

/** The facts and the diagnosis of a folder that holds these files. */
export async function triageOfLogs(
  files: Readonly<Record<string, string | Buffer>>,
): Promise<ReturnType<typeof investigate> & { facts: Facts }> {
  const folder = scratch();
  for (const [name, text] of Object.entries(files)) saved(folder, name, text);
  const { facts } = await gatherHere({ paths: [folder], baseline: null });
  return { facts, ...investigate(facts) };
}
