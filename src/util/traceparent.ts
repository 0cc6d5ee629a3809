const TRACEPARENT =
  /^(?:00(?=.{53}$)|(?!00|ff)[\da-f]{2})(-(?!0{32})[\da-f]{32}-(?!0{16})[\da-f]{16}-[\da-f]{2})(?:-|$)/;

/** A W3C `traceparent` in the form of version 00. What is not one is ignored, as that standard asks. */
export function validTraceparent(header: unknown): string | undefined {
  const fields = typeof header === 'string' ? TRACEPARENT.exec(header)?.[1] : undefined;
  return fields && `00${fields}`;
}
