"""The figures to play with answer mouse, finger and keyboard, with the right numbers."""

import numpy as np
import pytest

pytestmark = pytest.mark.browser

X, Y = np.array([1, 2.5, 4, 5.5, 7, 8]), np.array([2.5, 2, 5.5, 4.5, 8, 7])
SHOWN = {"abs": 0.0051}  # two decimals


def readings(page, figure, *names):
    texts = [page.inner_text(f"[data-play={figure}] [data-show={name}]") for name in names]
    return [float(text.replace("−", "-")) for text in texts]


def line(page, *names):
    return readings(page, "least-squares", *names)


def centre(element):
    element.scroll_into_view_if_needed()
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_the_squared_error_and_its_derivatives_are_those_of_the_line_shown(visit):
    page = visit("play.html")
    beta0, beta1 = line(page, "beta0", "beta1")
    e = Y - beta0 - beta1 * X
    assert line(page, "D", "dD0", "dD1") == pytest.approx([e @ e, -2 * e.sum(), -2 * X @ e], **SHOWN)


def test_the_arrow_keys_bring_both_derivatives_to_zero(visit):
    page = visit("play.html")
    for handle, derivative in [(".lift", "dD0"), (".tilt", "dD1")]:
        for _ in range(100):
            (slope,) = line(page, derivative)
            if slope == 0:
                break
            page.press(handle, "ArrowDown" if slope > 0 else "ArrowUp")
    assert line(page, "dD0", "dD1", "beta1", "beta0") == pytest.approx([0, 0, *np.polyfit(X, Y, 1)], **SHOWN)


def test_dragging_a_point_to_the_floor_changes_the_best_line(visit):
    page = visit("play.html")
    x, y = centre(page.locator(".point").first)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x, y + 150, steps=3)
    page.mouse.up()
    page.get_by_role("button", name="Find the minimum").click()
    assert line(page, "beta1", "beta0") == pytest.approx(np.polyfit(X, [0, *Y[1:]], 1), **SHOWN)


def test_a_finger_lifts_the_line_and_does_not_scroll_the_page(visit):
    page = visit("play.html", width=390, has_touch=True, is_mobile=True)
    x, y = centre(page.locator(".lift"))
    (before,), scrolled = line(page, "beta0"), page.evaluate("scrollY")
    screen = page.context.new_cdp_session(page)
    for kind, rise in [("touchStart", 0), ("touchMove", 30), ("touchMove", 60)]:
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y - rise}]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert line(page, "beta0")[0] > before + 1.5
    assert page.evaluate("scrollY") == scrolled


@pytest.mark.parametrize(("beta0", "beta1"), [(-7, 1.5), (0, 1.5), (3, -2)])
def test_the_intercept_moves_the_risk_ratio_but_not_the_odds_ratio(visit, beta0, beta1):
    page = visit("play.html")
    page.fill("[name=beta0]", str(beta0))
    page.fill("[name=beta1]", f"{beta1 - 0.1:g}")
    page.press("[name=beta1]", "ArrowRight")
    p0, p1 = 1 / (1 + np.exp(-beta0 - beta1 * np.array([0, 1])))
    expected = [p0, p1, np.exp(beta1), p1 / p0]
    assert readings(page, "odds-ratio", "p0", "p1", "OR", "RR") == pytest.approx(expected, **SHOWN)


def test_after_back_the_numbers_are_those_of_the_sliders(visit):
    page = visit("play.html")
    page.fill("[name=beta0]", "4")
    page.get_by_role("link", name="Lesson 5").click()
    page.wait_for_url("**/smoking.html")
    page.go_back()
    assert page.input_value("[name=beta0]") == "4"
    page.locator("[data-play=odds-ratio] [data-show=p0]", has_text=f"{1 / (1 + np.exp(-4)):.4f}").wait_for()


def test_a_finger_that_follows_the_advice_reaches_a_line_that_leaves_the_chart(visit):
    page = visit("play.html", width=390, has_touch=True, is_mobile=True)
    screen = page.context.new_cdp_session(page)
    for _ in range(3):
        page.locator(".point").last.press("Shift+ArrowUp")
    assert min(page.locator(".tilt").bounding_box()[side] for side in ("width", "height")) >= 44
    for handle, derivative in [(".lift", "dD0"), (".tilt", "dD1")]:
        x, y = centre(page.locator(handle))
        screen.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": x, "y": y}]})
        for _ in range(30):
            (slope,) = line(page, derivative)
            if slope == 0:
                break
            y += 16 * np.sign(slope)  # a finger is no more exact than this
            screen.send("Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": [{"x": x, "y": y}]})
            page.evaluate("new Promise(requestAnimationFrame)")
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    best = np.polyfit(X, [*Y[:-1], 10], 1)
    assert np.polyval(best, 9.6) > 10
    assert line(page, "dD0", "dD1", "beta1", "beta0") == pytest.approx([0, 0, *best], **SHOWN)
