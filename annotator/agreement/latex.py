"""The headline table as LaTeX. It needs the booktabs package, and holds no text that a user typed."""

from annotator.agreement.headline import Estimate, Headline

_SIGNS = str.maketrans({"κ": r"$\kappa$", "α": r"$\alpha$", "’": "'", "%": r"\%"})


def as_latex(headline: Headline) -> str:
    rows = [
        " & ".join(
            [row.label, row.overall.coefficient, *_cells(row.overall), *_cells(row.unaided, row.overall)]
        )
        + r" \\"
        for row in headline.rows
        if row.overall
    ]
    lines = [
        r"\begin{table*}",
        r"\centering",
        r"\small",
        r"\begin{tabular}{llrrrr}",
        r"\toprule",
        r" & & \multicolumn{2}{c}{All chapters} & \multicolumn{2}{c}{Without suggestions} \\",
        r"\cmidrule(lr){3-4} \cmidrule(lr){5-6}",
        r"Attribute & Coefficient & Value [95% CI] & $n$ & Value [95% CI] & $n$ \\",
        r"\midrule",
        *rows,
        r"\bottomrule",
        r"\end{tabular}",
        rf"\caption{{Inter-annotator agreement in {headline.covered} of {headline.chapters} chapters.}}",
        r"\label{tab:agreement}",
        r"\end{table*}",
        "",
        headline.methods,
    ]
    return "\n".join(lines).translate(_SIGNS) + "\n"


def _cells(estimate: Estimate | None, beside: Estimate | None = None) -> list[str]:
    if estimate is None:
        return ["--", "--"]
    value = "undefined" if estimate.value is None else f"${estimate.value:.3f}$"
    if estimate.interval:
        value += " $[{:.2f}, {:.2f}]$".format(*estimate.interval)
    if beside and beside.coefficient != estimate.coefficient:
        value += f" ({estimate.coefficient})"
    return [value, f"{estimate.n:,}"]
