"""What every page must pass."""

import re

from axe_playwright_python.sync_playwright import Axe

DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 360, "height": 740}

AXE = Axe().axe_script
# Sending axe-core's whole report out of the browser takes longer than making it.
VIOLATIONS = """async (only) => {
  const options = { resultTypes: ["violations"], selectors: false, ...(only && { runOnly: only }) };
  const { violations } = await axe.run(options);
  return violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .map(({ id, nodes }) => `${id} at ${nodes[0].html.slice(0, 200)}`);
}"""
# The markup is the same in every view. Only these rules depend on colours or on the width.
VISUAL_RULES = ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]
# Chromium logs the 422 of a refused form, and htmx a request that a newer one replaced. A request that
# fails is also logged as htmx:sendError or by its status.
HARMLESS = re.compile(r"status of 422|^htmx:(afterRequest|sendAbort)\b")


def watch_console(page):
    """Returns a list that fills as errors happen."""
    errors = []

    def note(message):
        if message.type == "error" and not HARMLESS.search(message.text):
            errors.append(f"{page.url}: {message.text}")

    page.on("console", note)
    page.on("pageerror", lambda error: errors.append(f"{page.url}: {error}"))
    return errors


def faults(page):
    """Serious axe-core findings and sideways scrolling: light on a desktop, then dark on a phone."""
    found = []
    page.wait_for_load_state()
    page.evaluate(AXE)
    for scheme, size, only in (("light", DESKTOP, None), ("dark", PHONE, VISUAL_RULES)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size(size)
        where = f"{page.url} ({scheme}, {size['width']} px)"
        found += [f"{where}: {violation}" for violation in page.evaluate(VIOLATIONS, only)]
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            found.append(f"{where}: scrolls sideways")
    page.emulate_media(color_scheme="light")
    page.set_viewport_size(DESKTOP)
    return found
