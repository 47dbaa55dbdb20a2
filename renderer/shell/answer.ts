import { type DependencyList, useEffect, useState } from 'react';
import { messageOf } from './bridge';

export interface Answer<Value> {
  readonly value?: Value;
  readonly problem?: string;
}

/**
 * What `request` gives, asked again whenever `inputs` change. The last answer stays until the next one comes, and one
 * that comes too late is dropped. With no request there is no answer.
 */
export function useAnswer<Value>(request: () => Promise<Value> | undefined, inputs: DependencyList): Answer<Value> {
  const [answer, setAnswer] = useState<Answer<Value>>({});
  useEffect(() => {
    let isCurrent = true;
    Promise.resolve(request()).then(
      (value) => isCurrent && setAnswer({ value }),
      (error) => isCurrent && setAnswer({ problem: messageOf(error) }),
    );
    return () => {
      isCurrent = false;
    };
  }, inputs);
  return answer;
}
