/** So that what is said of many subscribers in the same words is one finding. */
export function withoutIdentities(text: string): string {
  return text
    .replace(/(?<=[/=])(?:imsi|suci)-[-0-9a-f]+/gi, '{id}')
    .replace(/\[?\b(?:imsi|suci)-[-0-9a-f:]+(?:(?:imsi|suci)-[-0-9a-f:]+)?\]?/gi, '')
    .replace(/[\s:]+$/, '')
    .replace(/\s+/g, ' ')
    .trim();
}
