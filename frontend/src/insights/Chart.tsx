import * as Plot from "@observablehq/plot";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { WIDTH } from "./charts";

interface Props {
  title: string;
  options: Plot.PlotOptions;
  /** Links to its data. */
  children?: ComponentChildren;
}

export function Chart({ title, options, children }: Props) {
  const holder = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const svg = Plot.plot({ ...options, width: WIDTH, ariaLabel: title });
    // The content security policy forbids Plot's own style sheet, and the page has the same rules.
    svg.querySelector("style")?.remove();
    svg.setAttribute("font-size", "12");
    svg.setAttribute("role", "group");
    for (const link of svg.querySelectorAll("a")) link.setAttribute("tabindex", "-1");
    for (const group of svg.querySelectorAll("g[aria-label]")) group.setAttribute("aria-hidden", "true");
    holder.current?.replaceChildren(svg);
  }, [title, options]);
  function save(): void {
    const source = new XMLSerializer()
      .serializeToString(holder.current?.firstChild as Node)
      .replaceAll("var(--surface, white)", "white");
    const url = URL.createObjectURL(new Blob([source], { type: "image/svg+xml" }));
    Object.assign(document.createElement("a"), { href: url, download: `${title}.svg` }).click();
    setTimeout(() => URL.revokeObjectURL(url), 10_000);
  }
  return (
    <section>
      <div class="heading">
        <h2>{title}</h2>
        <div class="actions">
          <button type="button" class="quiet" onClick={save}>
            SVG
          </button>
          {children}
        </div>
      </div>
      <div class="card chart" ref={holder} />
    </section>
  );
}
