import * as z from 'zod';
import type { Action } from '../action';
import { Unfit } from '../target';
import { RelativePath, rewrite } from './file-change';

/** Only a rollback proposes this, with the text that an executed change replaced. */
export const restoreConfig: Action<{ path: string; text: string }> = {
  label: 'Put a file back',
  args: z.strictObject({ path: RelativePath, text: z.string() }),
  async plan({ path, text }, setting) {
    const { files, name } = setting.target;
    if (!files) throw new Unfit(`the files of the target "${name}" cannot be reached`);
    const file = await files.read(path);
    if (file.text === text) throw new Unfit(`${path} already has the text from before the change`);
    return rewrite(`Roll back ${path}`, file, text, setting);
  },
};
