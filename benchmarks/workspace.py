"""The workspace in Chromium, on Emma fully annotated and on ten times that, at the start, middle and end."""

import json
import statistics
from collections import defaultdict

from playwright.sync_api import Page, Request

from benchmarks.chromium import chromium
from benchmarks.installation import installation
from benchmarks.library import corpus_novel, gold_of, repeated

Samples = defaultdict[str, list[float]]

# A frame has been painted when a message that was posted during it arrives.
_PROBES = """
const painted = (then) => requestAnimationFrame(() => {
  const channel = new MessageChannel();
  channel.port1.onmessage = () => then(performance.now());
  channel.port2.postMessage(0);
});
const watcher = new MutationObserver(() => {
  if (!document.querySelector(".part.current")) return;
  watcher.disconnect();
  painted((now) => { window.opened = now; });
});
watcher.observe(document, { childList: true, subtree: true });
window.paints = [];
for (const kind of ["keydown", "click"]) {
  addEventListener(kind, (event) => {
    const title = () => document.querySelector(".chapter-title").textContent;
    const before = title();
    const loading = () => ".,".includes(event.key) && title() === before;
    const done = (now) => loading() ? painted(done) : paints.push(now - event.timeStamp);
    painted(done);
  }, true);
}
performance.setResourceTimingBufferSize(5000);
"""
_KEYS = ["2", "Shift+3", "a", "1", "e", "ArrowDown"] * 5


def main() -> None:
    emma = corpus_novel("Emma")
    results = {}
    with installation() as quoth:
        quoth.attach()
        from annotator.models import User
        from annotator.services.assignments import adopt_work
        from annotator.services.novels import add_novel
        from annotator.services.projects import create_project

        user = User.objects.create(username="annotator")
        project = create_project("Benchmark", lead=user)
        books = {"emma": emma, "ten_times": repeated(emma, 10)}
        layers = {
            name: adopt_work(add_novel(project, b), gold_of(b), annotator=user).layer_id
            for name, b in books.items()
        }
        cookie = quoth.session_of(user)
        quoth.start()
        with chromium() as browser:
            for name, book in books.items():
                context = browser.new_context(base_url=quoth.url, viewport={"width": 1440, "height": 900})
                context.add_cookies([{"name": "sessionid", "value": cookie, "url": quoth.url}])
                context.add_init_script(_PROBES)
                page, quotations = context.new_page(), gold_of(book).quotations
                samples: Samples = defaultdict(list)
                _open(page, layers[name], 0)  # Fills the browser's cache.
                for place in (20, len(quotations) // 2, len(quotations) - 100):
                    _measure(page, layers[name], quotations[place].span.start, samples)
                results[name] = _summary(samples)
                context.close()
    print(json.dumps(results["emma"] | {"ten_times": results["ten_times"]}))


def _settle(page: Page) -> None:
    page.wait_for_timeout(40)
    page.wait_for_selector("[data-settled=true]")


def _open(page: Page, layer: int, at: int) -> float:
    page.goto(f"/layers/{layer}/?at={at}")
    opened = page.wait_for_function("() => window.opened").json_value()
    _settle(page)
    page.wait_for_timeout(400)
    return float(opened)


def _measure(page: Page, layer: int, at: int, samples: Samples) -> None:
    samples["open_ms"] += [_open(page, layer, at) for _ in range(5)]
    sent: list[Request] = []

    def note(request: Request) -> None:
        sent.append(request)

    page.on("requestfinished", note)
    for number, key in enumerate(_KEYS):
        page.keyboard.press(key)
        _settle(page)
        if number % 6 == 0:
            page.locator(".person .tick").nth(3).click()
            _settle(page)
    page.remove_listener("requestfinished", note)
    samples["paint_ms"] += page.evaluate("paints.splice(0)")
    for request in sent:
        if request.url.endswith("/edits/"):
            sizes = request.sizes()
            samples["save_bytes"].append(sizes["requestBodySize"] + sizes["requestHeadersSize"])
            samples["save_bytes_down"].append(sizes["responseBodySize"] + sizes["responseHeadersSize"])
    timings = "performance.getEntriesByType('resource').filter((r) => r.name.endsWith('/edits/'))"
    samples["save_ms"] += page.evaluate(f"{timings}.map((r) => r.duration)")
    for key in ",,.,,..":
        page.keyboard.press(key)
        page.wait_for_timeout(400)
    samples["chapter_ms"] += page.evaluate("paints.splice(0)")
    devtools = page.context.new_cdp_session(page)
    devtools.send("HeapProfiler.collectGarbage")
    samples["heap_mb"].append(devtools.send("Runtime.getHeapUsage")["usedSize"] / 1e6)


def _summary(samples: Samples) -> dict[str, float]:
    """Medians, and the slowest paints."""
    medians = {name: round(statistics.median(values), 1) for name, values in samples.items()}
    slowest = statistics.quantiles(samples["paint_ms"], n=100, method="inclusive")[98]
    return medians | {"paint_p99_ms": round(slowest, 1)}
