"""The workspace as an annotator uses it."""

from playwright.sync_api import expect

_POINTS = """([start, end]) => {
  const runs = [...document.querySelectorAll(".novel-text [data-start]")];
  const letter = (offset) => {
    const run = runs.findLast((run) => Number(run.dataset.start) <= offset);
    const letters = [...run.textContent].slice(0, offset - run.dataset.start + 1);
    const range = new Range();
    range.setEnd(run.firstChild, letters.join("").length);
    range.setStart(run.firstChild, letters.slice(0, -1).join("").length);
    return range.getBoundingClientRect();
  };
  const pane = document.querySelector(".reading");
  const wanted = letter(start ?? end - 1);
  if (wanted.top < 120 || wanted.bottom > innerHeight - 120) pane.scrollTop += wanted.top - innerHeight / 2;
  const box = letter(start ?? end - 1);
  return [start === null ? box.right - 1 : box.left + 1, box.top + box.height / 2];
}"""


def drag(page, span):
    x, y = page.evaluate(_POINTS, list(span))
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 1, y)  # The browser anchors the selection at the first move, before any scrolling.
    page.mouse.move(*page.evaluate(_POINTS, [None, span[1]]), steps=2)
    page.mouse.up()


class WorkspacePage:
    def __init__(self, page, layer=None, at=None):
        self.page = page
        self.answer = page.get_by_role("complementary", name="Answer")
        self.current = page.locator(".margin-label[aria-current=true]")
        self.state = page.locator(".save-state")
        if layer:
            page.goto(layer.get_absolute_url() + ("" if at is None else f"?at={at}"))
        self.settle()

    def settle(self):
        """Wait until everything is saved, and the suggestions have followed."""
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        self.page.wait_for_function(
            "() => document.querySelector('[data-settled=true]')", polling=10, timeout=60_000
        )

    def press(self, *keys, wait=True):
        for key in keys:
            self.page.keyboard.press(key)
            if wait:
                self.settle()

    def click(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        self.settle()

    def drag(self, span):
        drag(self.page, span)

    def choose(self, character_id, way):
        row = self.page.locator(f'[data-character="{character_id}"]')
        row.hover(position={"x": 10, "y": 10})
        row.locator(f"[data-way={way}]").click()

    def edit_character(self, name):
        self.page.get_by_title(f"Edit {name}", exact=True).click()
        return self.page.get_by_role("dialog")

    def submit(self):
        self.click("Submit…")
        self.page.get_by_role("dialog").get_by_role("button", name="Submit").click()
        expect(self.state).to_have_text("Submitted")

    def drawing(self):
        """Everything that the text and the character list show."""
        return self.page.evaluate(
            """() => [
              [...document.querySelectorAll(".margin-label")].map((label) => label.title),
              [...document.querySelectorAll("mark")].map((mark) => [
                mark.dataset.start, mark.textContent, mark.className.replace(/ ?(current\\S*|chosen)/g, "")]),
              [...document.querySelectorAll(".cast .row > .clipped")].map((name) => name.textContent).sort(),
            ]"""
        )
