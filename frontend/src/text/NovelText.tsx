import { Component, type ComponentChildren, type Ref } from "preact";
import type { Cast } from "../answer/cast";
import type { Quotation, Span } from "../api/types";
import { MarginLabel } from "./MarginLabel";
import { Paragraph } from "./Paragraph";
import type { Passage } from "./passage";
import { type Highlight, highlightsOf } from "./segments";
import { offsetAt } from "./selection";
import { holds, overlaps } from "./spans";

export interface NovelTextProps {
  passage: Passage;
  quotations: readonly Quotation[];
  cast: Cast;
  /** The id of the quotation to emphasise, and the span of its chosen mention. */
  current?: string | null;
  mention?: Span | null;
  extra?: readonly Highlight[];
  onPick?: (quotation: Quotation, mention: Span | null) => void;
  language?: string;
  root?: Ref<HTMLDivElement>;
  children?: ComponentChildren;
}

interface BlockProps extends Pick<NovelTextProps, "passage" | "quotations" | "cast"> {
  span: Span;
  current: string | null;
  mention: Span | null;
  extra: readonly Highlight[];
}

const inputsOf = ({ quotations, extra, ...rest }: BlockProps) => [
  ...Object.values(rest),
  ...quotations,
  ...extra,
];

/** A paragraph with its quotations. An edit redraws only the blocks that it touches. */
class Block extends Component<BlockProps> {
  shouldComponentUpdate(next: BlockProps): boolean {
    const [old, fresh] = [inputsOf(this.props), inputsOf(next)];
    return old.length !== fresh.length || old.some((input, index) => input !== fresh[index]);
  }

  render({ passage, span, quotations, cast, current, mention, extra }: BlockProps) {
    const highlights = quotations.flatMap((quotation) =>
      quotation.id === current ? highlightsOf(quotation, true, mention) : highlightsOf(quotation),
    );
    const notes = quotations.map((quotation) => ({
      offset: quotation.parts[0]?.[0] ?? -1,
      content: <MarginLabel quotation={quotation} cast={cast} current={quotation.id === current} />,
    }));
    return <Paragraph passage={passage} span={span} highlights={[...highlights, ...extra]} notes={notes} />;
  }
}

const piecesOf = (quotation: Quotation): Span[] => [...quotation.parts, ...quotation.referring_expression];

/** The mention that a click means: the innermost, or the next one out if that is already chosen. */
function clickedMention(quotation: Quotation, offset: number, chosen: Span | null): Span | null {
  const spans = quotation.mentions
    .map(({ span }) => span)
    .filter((span) => holds(span, offset))
    .sort((a, b) => a[1] - a[0] - (b[1] - b[0]));
  return spans[(spans.findIndex((span) => span.join() === chosen?.join()) + 1) % spans.length] ?? null;
}

/** A stretch of a novel with its quotations drawn, and "speaker → addressees" in the margin. */
export function NovelText(props: NovelTextProps) {
  const { passage, quotations, cast, current = null, mention = null, extra = [], onPick } = props;
  const byParagraph = passage.paragraphs.map(() => new Set<Quotation>());
  for (const quotation of quotations) {
    for (const index of piecesOf(quotation).flatMap((piece) => passage.paragraphsUnder(piece))) {
      byParagraph[index]?.add(quotation);
    }
  }

  function pick({ target }: MouseEvent): void {
    const labelled = target instanceof Element && target.closest<HTMLElement>("[data-quotation]");
    if (!labelled && !getSelection()?.isCollapsed) return;
    const offset = offsetAt(target) ?? -1;
    const under = (spans: Span[]): boolean => spans.some((span) => holds(span, offset));
    const quotation = labelled
      ? quotations.find(({ id }) => id === labelled.dataset.quotation)
      : (quotations.find(({ parts }) => under(parts)) ?? quotations.find((one) => under(piecesOf(one))));
    if (quotation) onPick?.(quotation, clickedMention(quotation, offset, mention));
  }

  return (
    // biome-ignore lint/a11y: the arrow keys reach whatever a click can.
    <div class="novel-text" lang={props.language} ref={props.root} onClick={pick}>
      {passage.paragraphs.map((span, index) => {
        const own = [...(byParagraph[index] ?? [])];
        const isCurrent = own.some(({ id }) => id === current);
        return (
          <Block
            key={span[0]}
            passage={passage}
            span={span}
            quotations={own}
            cast={cast}
            current={isCurrent ? current : null}
            mention={isCurrent ? mention : null}
            extra={extra.filter((highlight) => overlaps(highlight.span, span))}
          />
        );
      })}
      {props.children}
    </div>
  );
}
