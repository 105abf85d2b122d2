/** Short names for the generated types of the scheme. */

import type { components } from "./schema";

export type Schemas = components["schemas"];
export type Span = Schemas["Span"];
export type Character = Schemas["Character"];
export type Quotation = Schemas["Quotation"];
export type Mention = Schemas["Mention"];
export type Candidate = Schemas["Candidate"];
export type QuotationType = NonNullable<Quotation["type"]>;
export type Attribute = Quotation["suggested"][number];
export type Status = "suggested" | "incomplete" | "confirmed";

export const ATTRIBUTES: readonly Attribute[] = [
  "speaker",
  "addressees",
  "type",
  "referring_expression",
  "mentions",
];
