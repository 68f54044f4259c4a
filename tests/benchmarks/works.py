"""What the sweep times. A work has a subject, which is made beforehand, and R's nearest code if there is any."""

import numeric as n
from numeric import plots

LOGIT = {"family": "binomial"}

SUBJECTS = {
    "data": lambda data, _: data,
    "both": lambda *both: both,
    "lm": lambda data, predictors: n.lm(f"y ~ {predictors}", data),
    "line": lambda data, _: n.lm("y ~ x1 + g", data),
    "repeats": lambda data, _: n.lm("y ~ k + g", data),
    "pair": lambda data, predictors: (n.lm("y ~ x1", data), n.lm(f"y ~ {predictors}", data)),
    "new": lambda data, predictors: (n.lm(f"y ~ {predictors}", data), data),
    "logit": lambda data, predictors: n.glm(f"b ~ {predictors}", data, **LOGIT),
    "curve": lambda data, _: n.glm("b ~ x1", data, **LOGIT),
    "ordinal": lambda data, predictors: n.ordinal(f"o ~ {predictors}", data),
    "path": lambda data, predictors: n.lasso(f"y ~ {predictors}", data),
    "steps": lambda data, predictors: n.step(n.lm(f"y ~ {predictors}", data)),
    "subsets": lambda data, predictors: n.best_subsets(n.lm(f"y ~ {predictors}", data), max_size=3),
    "stability": lambda data, predictors: n.stability(n.step(n.lm(f"y ~ {predictors}", data)), repeats=10),
}

# R's subjects are promises, which `prepare` keeps before the clock starts.
R_SETUP = """for (p in c('MASS', 'nnet', 'boot', 'car', 'sandwich', 'lmtest', 'emmeans', 'glmnet', 'pROC', 'leaps')) suppressMessages(require(p, character.only = TRUE))
f <- function(y) as.formula(paste(y, '~', predictors), env = parent.frame())
delayedAssign('fit', eval(bquote(lm(.(f('y')), d))))
delayedAssign('logit', eval(bquote(glm(.(f('b')), binomial, d))))
delayedAssign('small', lm(y ~ x1, d))
delayedAssign('parallel', lm(y ~ x1 + g, d))
delayedAssign('x', model.matrix(fit)[, -1])
delayedAssign('path', glmnet(x, d$y))
delayedAssign('graded', polr(f('o'), d, Hess = TRUE))
prepare <- function(code) try(mget(intersect(all.vars(code), ls(globalenv())), globalenv()), silent = TRUE)
shown <- function(value) print(value)
quietly <- function(code) {sink(nullfile()); on.exit(sink()); suppressMessages(code)}
numbers <- function(d) d[sapply(d, is.numeric)]"""  # noqa: E501


def model(fit, response, **options):
    return lambda both: fit(f"{response} ~ {both[1]}", both[0], **options)


def saved(fit):
    fit.save("fit.json")
    return n.load("fit.json")


def mean_pairs(fit):
    return n.marginal_means(fit, "g").pairs().to_frame()


BANDS = "plot(y ~ x1, d); new <- data.frame(x1 = -30:30 / 10, g = d$g[1]); matlines(new$x1, predict(parallel, new, interval = 'c'))"  # noqa: E501
BINS = "aggregate(d$b, list(cut(rank(fitted(logit)), 10)), mean)"
EVERY_ROW = "cbind(fitted({0}), rstandard({0}), rstudent({0}), hatvalues({0}), cooks.distance({0}))"

FUNCTIONS = {
    "read_table": ("data", lambda _: n.read_table("data.csv"), "data.table::fread('data.csv')"),
    "open_table": ("data", lambda _: n.open_table("data.csv"), "read.csv('data.csv', nrows = 200)"),
    "where": ("data", lambda data: n.where(data, "x1 > 0"), "subset(d, x1 > 0)"),
    "describe": ("data", n.describe, "summary(d)"),
    "describe by": ("data", lambda data: n.describe(data, by="g"), "by(d, d$g, summary)"),
    "cor": ("data", n.cor, "cor(numbers(d))"),
    "two_by_two": ("data", lambda _: n.two_by_two(9, 4, 6, 12), "fisher.test(matrix(c(9, 4, 6, 12), 2))"),
    "lm": ("both", model(n.lm, "y"), "lm(f('y'), d)"),
    "lm by": ("data", lambda data: n.lm("y ~ x1", data, by="g"), "lapply(split(d, d$g), lm, formula = y ~ x1)"),
    "glm": ("both", model(n.glm, "b", **LOGIT), "glm(f('b'), binomial, d)"),
    "glm, Poisson": ("both", model(n.glm, "k", family="poisson"), "glm(f('k'), poisson, d)"),
    "glm, Firth": ("both", model(n.glm, "b", method="firth", **LOGIT), None),
    "glm, negative binomial": ("both", model(n.glm, "k", family="negative_binomial"), "glm.nb(f('k'), d)"),
    "ordinal": ("both", model(n.ordinal, "o"), "polr(f('o'), d, Hess = TRUE)"),
    "multinomial": ("both", model(n.multinomial, "o"), "multinom(f('o'), d, Hess = TRUE)"),
    "lasso": ("path", lambda path: path.coefficients, "glmnet(x, d$y)"),
    "lasso, best": ("path", lambda path: path.best(), "cv.glmnet(x, d$y)"),
    "ridge": ("both", lambda both: model(n.ridge, "y")(both).coefficients, "lm.ridge(f('y'), d, lambda = 1:100)"),
    "summary": ("lm", lambda fit: str(fit.summary()), "print(summary(fit))"),
    "summary, logit": ("logit", lambda fit: str(fit.summary()), "print(summary(logit))"),
    "tidy, glance": ("lm", lambda fit: (fit.tidy(), fit.glance()), "broom::tidy(fit); broom::glance(fit)"),
    "confint": ("lm", lambda fit: fit.confint(), "confint(fit)"),
    "odds_ratios": ("logit", lambda fit: fit.odds_ratios(), "confint(logit)"),
    "predict": ("new", lambda new: new[0].predict(new[1], interval="prediction"), "predict(fit, d, interval = 'p')"),
    "augment": ("lm", lambda fit: fit.augment(), EVERY_ROW.format("fit")),
    "augment, logit": ("logit", lambda fit: fit.augment(), EVERY_ROW.format("logit")),
    "dfbetas": ("lm", lambda fit: fit.dfbetas(), "dfbetas(fit)"),
    "robust": ("lm", lambda fit: fit.robust("HC3").se, "vcovHC(fit)"),
    "robust, clusters": ("lm", lambda fit: fit.robust(cluster="k").se, "vcovCL(fit, d$k)"),
    "linear_hypothesis": ("lm", lambda fit: fit.linear_hypothesis("x1 = x2"), "linearHypothesis(fit, 'x1 = x2')"),
    "update": ("lm", lambda fit: fit.update(". ~ . - x1"), "update(fit, . ~ . - x1)"),
    "save, load": ("lm", saved, "saveRDS(fit, 'fit.rds'); readRDS('fit.rds')"),
    "model_matrix": ("lm", n.model_matrix, "model.matrix(fit)"),
    "anova": ("lm", n.anova, "anova(fit)"),
    "anova, type 2": ("lm", lambda fit: n.anova(fit, type=2), "Anova(fit)"),
    "anova, nested": ("pair", lambda pair: n.anova(*pair), "anova(small, fit)"),
    "anova, logit": ("logit", n.anova, "anova(logit)"),
    "compare": ("pair", lambda pair: str(n.compare(*pair)), "compareCoefs(small, fit)"),
    "marginal_means": ("lm", lambda fit: n.marginal_means(fit, "g").to_frame(), "summary(emmeans(fit, 'g'))"),
    "marginal_means, pairs": ("lm", mean_pairs, "summary(pairs(emmeans(fit, 'g')), infer = TRUE)"),
    "marginal_effects": ("logit", n.marginal_effects, None),
    "risk_ratios": ("logit", n.risk_ratios, None),
    "vif": ("lm", n.vif, "vif(fit)"),
    "added_variable": ("lm", lambda fit: n.added_variable(fit, "x1"), "lsfit(x[, -1], cbind(x[, 1], d$y))"),
    "breusch_pagan": ("lm", n.breusch_pagan, "bptest(fit)"),
    "durbin_watson": ("lm", n.durbin_watson, "dwtest(fit)"),
    "shapiro_wilk": ("lm", n.shapiro_wilk, "shapiro.test(resid(fit))"),
    "lack_of_fit": ("repeats", n.lack_of_fit, "anova(lm(y ~ k + g, d), lm(y ~ interaction(k, g, drop = TRUE), d))"),
    "box_cox": ("lm", n.box_cox, "boxcox(fit, plotit = FALSE)"),
    "proportional_odds": ("ordinal", n.proportional_odds, "poTest(graded)"),
    "auc": ("logit", n.auc, "auc(d$b, fitted(logit))"),
    "roc": ("logit", n.roc, "roc(d$b, fitted(logit))"),
    "calibration": ("logit", n.calibration, BINS),
    "confusion_matrix": ("logit", n.confusion_matrix, "table(d$b, fitted(logit) > 0.5)"),
    "add1": ("line", lambda fit: n.add1(fit, "~ . + x2 + x3"), "add1(parallel, ~ . + x2 + x3)"),
    "drop1": ("lm", n.drop1, "drop1(fit)"),
    "drop1, logit": ("logit", n.drop1, "drop1(logit)"),
    "step": ("lm", n.step, "step(fit, trace = 0)"),
    "best_subsets": (
        "lm",
        lambda fit: n.best_subsets(fit, max_size=3),
        "regsubsets(x, d$y, nvmax = 3, really.big = T)",
    ),
    "stability": ("steps", lambda steps: n.stability(steps, repeats=10), "for (i in 1:10) step(fit, trace = 0)"),
    "cross_validate": ("logit", n.cross_validate, "cv.glm(d, logit, K = 10)"),
    "bootstrap": ("lm", lambda fit: n.bootstrap(fit, 50), "boot(x, function(x, i) .lm.fit(x[i, ], d$y[i])$coef, 50)"),
    "html_report": ("lm", n.html_report, None),
    "html_report, logit": ("logit", n.html_report, None),
}

PLOTS = {
    "scatter": ("data", lambda data: plots.scatter(data, "x1", "y", by="g"), "plot(y ~ x1, d, col = g)"),
    "box": ("data", lambda data: plots.box(data, "y", by="g"), "boxplot(y ~ g, d)"),
    "series": ("data", lambda data: plots.series(data, "y"), "plot(d$y)"),
    "pairs": ("data", lambda data: plots.pairs(data, ["x1", "x2", "x3", "y"]), "pairs(d[c('x1', 'x2', 'x3', 'y')])"),
    "correlations": ("data", plots.correlations, "image(cor(numbers(d)))"),
    "line": ("line", lambda fit: plots.line(fit, "x1"), BANDS),
    "observed_fitted": ("lm", plots.observed_fitted, "plot(fitted(fit), d$y)"),
    "residuals_fitted": ("lm", plots.residuals_fitted, "plot(fit, 1)"),
    "normal_qq": ("lm", plots.normal_qq, "plot(fit, 2)"),
    "scale_location": ("lm", plots.scale_location, "plot(fit, 3)"),
    "residuals_leverage": ("lm", plots.residuals_leverage, "plot(fit, 5)"),
    "diagnostics": ("lm", plots.diagnostics, "par(mfrow = c(2, 2)); plot(fit)"),
    "added_variable": ("lm", lambda fit: plots.added_variable(fit, "x1"), "avPlot(fit, 'x1')"),
    "added_variables": ("lm", plots.added_variables, "avPlots(fit, ask = FALSE)"),
    "effect": ("lm", lambda fit: plots.effect(fit, "g"), "print(emmip(fit, ~ g, CIs = TRUE))"),
    "interaction": (
        "lm",
        lambda fit: plots.interaction(fit, "x1", "g"),
        "print(emmip(fit, g ~ x1, cov.reduce = range))",
    ),
    "box_cox": ("lm", plots.box_cox, "boxcox(fit)"),
    "logistic_curve": ("curve", plots.logistic_curve, "plot(b ~ x1, d); curve(plogis(x), add = TRUE)"),
    "roc": ("logit", plots.roc, "plot(roc(d$b, fitted(logit)))"),
    "calibration": ("logit", plots.calibration, f"plot({BINS}$x)"),
    "odds_ratios": ("logit", plots.odds_ratios, "dotchart(confint(logit)[, 1])"),
    "probabilities": ("ordinal", lambda fit: plots.probabilities(fit, "x1"), None),
    "coefficient_path": ("path", plots.coefficient_path, "plot(glmnet(x, d$y))"),
    "validation_curve": ("path", plots.validation_curve, "plot(cv.glmnet(x, d$y))"),
    "selection_path": ("steps", plots.selection_path, None),
    "subsets": ("subsets", plots.subsets, None),
    "stability": ("stability", plots.stability, None),
}

FIT = "m <- lm(f('y'), d)"
COMMANDS = {
    "describe": ("describe data.csv", "summary(d)"),
    "cor": ("cor data.csv", "cor(numbers(d))"),
    "fit": ("fit data.csv 'y ~ {}'", f"{FIT}; summary(m)"),
    "anova": ("anova data.csv 'y ~ {}'", f"{FIT}; anova(m)"),
    "means": ("means data.csv 'y ~ {}' g", f"{FIT}; emmeans(m, 'g', data = d)"),
    "compare": ("compare data.csv 'y ~ x1' 'y ~ {}'", f"{FIT}; compareCoefs(lm(y ~ x1, d), m)"),
    "predict": ("predict data.csv 'y ~ {}' --format csv", f"{FIT}; write.csv(cbind(d, predict(m)))"),
    "classify": ("classify data.csv 'b ~ {}'", "roc(d$b, fitted(glm(f('b'), binomial, d)))"),
    "lack-of-fit": ("lack-of-fit data.csv 'y ~ k'", "anova(lm(y ~ k, d), lm(y ~ factor(k), d))"),
    "box-cox": ("box-cox data.csv 'y ~ {}'", "boxcox(f('y'), data = d, plotit = FALSE)"),
    "matrix": ("matrix data.csv 'y ~ {}' --format csv", "write.csv(model.matrix(f('y'), d))"),
    "step": ("step data.csv 'y ~ {}'", f"{FIT}; step(m)"),
    "subsets": ("subsets data.csv 'y ~ {}' --max-size 3", "regsubsets(f('y'), d, nvmax = 3, really.big = TRUE)"),
    "shrink": ("shrink data.csv 'y ~ {}'", "cv.glmnet(model.matrix(f('y'), d), d$y)"),
    "plot": ("plot diagnostics data.csv 'y ~ {}' -o plot.png --force", f"{FIT}; png('r.png'); plot(m); dev.off()"),
    "report": ("report data.csv 'y ~ {}' -o report.html --force", None),
    "datasets": ("datasets", None),
}
