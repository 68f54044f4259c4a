"""The report of a fit with long names and large values, on a screen and on A4 paper."""

import io
from collections import Counter

import pytest

from numeric import glm, html_report, lm
from tests.numeric.customers import CHURNED, CUSTOMERS, EMAILS, INCOME, MONTHS, REGION, SPEND

pytestmark = pytest.mark.browser

SCROLLING = "[...document.querySelectorAll('*')].filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.tagName)"


@pytest.fixture(scope="module", params=["linear", "logistic"])
def report(request):
    if request.param == "linear":
        unbroken = "x" * 120
        data = CUSTOMERS.rename(columns={MONTHS: unbroken})
        return html_report(lm(f"{SPEND} ~ {unbroken} + {INCOME} + {EMAILS} * {REGION}", data))
    return html_report(glm(f"{CHURNED} ~ {MONTHS} * {REGION} + {INCOME}", CUSTOMERS, family="binomial"))


@pytest.fixture(params=["light", "dark"])
def page(request, browser, report):
    with browser.new_context(viewport={"width": 1280, "height": 900}, color_scheme=request.param) as context:
        opened = context.new_page()
        opened.set_content(report)
        yield opened


def test_nothing_is_out_of_sight_on_a_desk_and_only_tables_scroll_on_a_phone(page):
    assert page.evaluate(SCROLLING) == []
    page.set_viewport_size({"width": 390, "height": 800})
    assert set(page.evaluate(SCROLLING)) <= {"TABLE", "PRE"}


def test_every_number_reaches_the_paper_in_dark_ink(page):
    from pypdf import PdfReader

    page.locator("pre").evaluate("summary => summary.remove()")  # it repeats some of the numbers
    cells = Counter(" ".join(page.locator("td:not(.mark)").all_inner_texts()).split())
    paper = PdfReader(io.BytesIO(page.pdf(format="A4")))
    printed = Counter(" ".join(sheet.extract_text(extraction_mode="layout") for sheet in paper.pages).split())
    assert cells.total() > 50 and not cells - printed
    page.emulate_media(media="print")
    assert page.evaluate("getComputedStyle(document.querySelector('td')).color") == "rgb(29, 36, 41)"
    assert page.evaluate("getComputedStyle(document.querySelector('img')).filter") == "none"
