/** One message breaks its protocol's rules. It is caught at that message, counted, and costs nothing else. */
export class Malformed extends Error {}
