"""The maths and the checker in Firefox, whose MathML is laid out by other rules than Chromium's."""

import shutil
from pathlib import Path
from urllib.parse import urlencode

import pytest

pytestmark = [pytest.mark.browser, pytest.mark.filterwarnings("ignore")]  # the driver leaves sockets open

INSPECT = Path(__file__).with_name("inspect.js").read_text(encoding="utf-8")
# No window of Firefox is as narrow as a phone, so a page is read in a frame.
IN_A_FRAME = """
const [address, done] = arguments;
const frame = Object.assign(document.createElement("iframe"), { src: address, width: 390, height: 800 });
frame.onload = () => frame.contentDocument.fonts.load('1em "STIX Two Math"').then(() => done(frame));
frame.style = "border: 0; scrollbar-width: none";
document.body.replaceChildren(frame);
"""
SHAPES = """
const box = (selector) => document.querySelector(`article ${selector}`).getBoundingClientRect();
return [box("mfrac > :first-child").bottom <= box("mfrac > :last-child").top, box("msub > :last-child").height];
"""


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    from marionette_driver.marionette import Marionette

    path = shutil.which("firefox") or shutil.which("firefox-esr")
    assert path, "Install Firefox."
    log = tmp_path_factory.mktemp("firefox") / "log"
    started = Marionette(bin=path, app="fxdesktop", headless=True, port=0, gecko_log=str(log))
    started.start_session()
    started.timeout.implicit = started.timeout.script = 90
    yield started
    started.quit(in_app=False)
    started.cleanup()


def test_in_firefox_formulas_fit_a_phone_and_the_checker_gives_verdicts(firefox, address):
    for name in ["book/line", "book/matrix-form", "book/groups", "book/logistic", "course/air-conditioners"]:
        firefox.navigate(f"{address}browser.html")
        firefox.switch_to_frame(firefox.execute_async_script(IN_A_FRAME, [f"{address}{name}.html"]))
        assert firefox.execute_script(f"return ({INSPECT})('overflow')", sandbox=None) == [], name
        is_stacked, subscript = firefox.execute_script(SHAPES)
        assert is_stacked
        assert subscript > 0

    firefox.navigate(f"{address}check.html#" + urlencode({"text": "sum(e) = 0\nb0 = ybar + b1*xbar"}))
    assert "a flipped sign" in firefox.find_element("css selector", ".verdicts > .refuted").text
    assert firefox.find_element("css selector", ".verdicts > .proved math").rect["width"] > 30
