import createClient from "openapi-fetch";
import type { paths } from "./schema";
import type { Span } from "./types";

export const api = createClient<paths>({ redirect: "error" });

api.use({
  onRequest({ request }) {
    // Read each time, because signing in again changes it.
    request.headers.set("X-CSRFToken", document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "");
  },
});

/** The server's own words for a refusal, if it gave any. */
export const detailOf = (error: unknown): string | undefined =>
  error instanceof Object && "detail" in error ? String(error.detail) : undefined;

/** openapi-fetch widens tuples to arrays. In the replies that the pages read, an array of numbers is a span,
 * unless it lists sides or chapters. */
type WithSpans<T> = T extends number[]
  ? Span
  : { [Key in keyof T]: Key extends "removed" | "summary" ? T[Key] : WithSpans<T[Key]> };

/** The body of a successful reply. Anything else throws an error whose message is fit to show. */
export async function dataOf<T>(
  reply: Promise<{ data?: T; error?: unknown; response: Response }>,
): Promise<WithSpans<T>> {
  const { data, error, response } = await reply.catch(() => {
    throw new Error("The server cannot be reached.");
  });
  if (response.status === 401) throw new Error("You are signed out. Sign in again to go on.");
  if (!response.ok) throw new Error(detailOf(error) ?? `The server could not do this (${response.status}).`);
  return data as WithSpans<T>;
}
