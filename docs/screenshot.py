"""Makes docs/alert.png from the demo: `uv run python docs/screenshot.py`. It needs Chromium."""

import re
import shutil
import subprocess
import sys
import tempfile
from os import environ
from pathlib import Path

from playwright.sync_api import sync_playwright

DOCS = Path(__file__).resolve().parent
ALERT = "NodeSystemSaturation"


def photograph(login_link: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1200, "height": 720}, color_scheme="light")
        page.goto(login_link)
        page.get_by_role("link", name="Alerts", exact=True).click()
        page.get_by_role("link", name=ALERT).click()
        page.locator("#answer.known").wait_for()
        page.screenshot(path=DOCS / "alert.png")


def main() -> None:
    command = [sys.executable, str(DOCS.parent / "manage.py"), "serve", "--demo", "--port", "0"]
    with tempfile.TemporaryDirectory() as folder:
        scratch = {
            "SEENBEFORE_DATA_DIR": folder,
            "DATABASE_URL": "",
            "REDIS_URL": "",
            "PYTHONUNBUFFERED": "1",
        }
        with subprocess.Popen(command, env=environ | scratch, stdout=subprocess.PIPE, text=True) as server:
            try:
                links = (re.search(r"Log in .*(http\S+)", line) for line in server.stdout or ())
                photograph(next(filter(None, links))[1])
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
