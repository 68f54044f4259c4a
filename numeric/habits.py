"""What R and statsmodels call things. Such a spelling is never accepted: it gets one line that names ours."""

import functools
import inspect
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

from numeric.errors import RegressionError

P = ParamSpec("P")
T = TypeVar("T")

# An argument ends in =, an attribute starts with a dot, and a function of the package is bare.
_OURS = {
    "newdata=": "write new=",
    "exog= endog=": "write new= to predict, or x= and y= to fit arrays",
    "type= which= linear=": 'write scale="response", which predict takes by default, or scale="link"',
    "se_fit= se.fit=": "write se=True",
    "alpha= conf_level= conf.level=": "write level=0.95",
    "trace=": "a search is silent until you print its result, so leave it out",
    "parm=": 'take the row from the result, as in fit.confint().loc["x"]',
    "k=": 'write criterion="aic" or criterion="bic"',
    "family=": "use glm, which takes a family",
    "typ=": "write type=",
    "test_statistic= test.statistic=": "write test=",
    "nvmax=": "write max_size=",
    "force_in= force.in=": "write force=",
    "specs=": 'name the factor second, as in marginal_means(fit, "group")',
    "offset= exposure=": "put it in the formula, as in y ~ x + offset(log(time))",
    "na_action= na.action= missing=": "incomplete rows are always dropped and counted, so leave it out",
    "freq_weights= var_weights= sample_weight=": "write weights=",
    "cov_type= cov_kwds= white_adjust= vcov= robust= .get_robustcov_results .HC0_se .HC1_se .HC2_se .HC3_se "
    "vcovHC vcovCL coeftest": 'use fit.robust("HC3"), or fit.robust(cluster="firm")',
    "start= start_params= maxit= maxiter= control=": "glm finds its own start and stops by itself, so leave it out",
    ".fit": "lm and glm return the model already fitted, so leave it out",
    ".params .coef_ .intercept_ .coefficients coef coefficients": "use fit.coef",
    ".bse": "use fit.se",
    ".pvalues": "use fit.p_values",
    ".tvalues": 'use fit.tidy()["statistic"]',
    ".conf_int confint": "use fit.confint()",
    ".cov_params vcov": "use fit.vcov()",
    ".rsquared": "use fit.r_squared, which a linear model has",
    ".rsquared_adj": "use fit.adj_r_squared, which a linear model has",
    ".prsquared": "use fit.mcfadden_r_squared",
    ".fvalue": "use fit.f_statistic, which a linear model has",
    ".f_pvalue": "use fit.f_p_value, which a linear model has",
    ".fittedvalues .fitted_values fitted": "use fit.fitted",
    ".resid resid residuals": "use fit.residuals",
    ".resid_pearson .resid_deviance": 'use fit.residuals_of("pearson"), or "deviance"',
    ".llf logLik": "use fit.log_lik",
    ".ssr": "use fit.deviance",
    ".df_resid": "use fit.df_residual",
    ".get_prediction": 'use fit.predict(new, interval="confidence", se=True)',
    ".get_influence .hatvalues hatvalues rstandard rstudent cooks_distance dffits": "use fit.augment()",
    ".get_margeff": "use marginal_effects(fit)",
    ".f_test .t_test .wald_test linearHypothesis": 'use fit.linear_hypothesis("x = 0")',
    ".summary2 summary": "use fit.summary()",
    ".anova lrtest waldtest": "use anova(fit), or anova(smaller, larger)",
    ".plot plot": "use plots.diagnostics(fit)",
    "read_csv read_csv2 read_delim read_excel fread": "use read_table(path)",
    "shapiro shapiro_test": "use shapiro_wilk(fit)",
    "predict": "use fit.predict(new)",
    "AIC BIC": "use fit.aic or fit.bic",
    "ols OLS wls WLS aov": 'use lm("y ~ x", data)',
    "logit Logit GLM": 'use glm("y ~ x", data, family="binomial"), or another family',
    "Anova anova_lm": "use anova(fit, type=2)",
    "emmeans lsmeans": 'use marginal_means(fit, "group")',
    "TukeyHSD pairwise_tukeyhsd": 'use marginal_means(fit, "group").pairs()',
    "outlierTest .outlier_test": "use outlier_test(fit)",
    "dwtest durbinWatsonTest": "use durbin_watson(fit)",
    "bptest ncvTest het_breuschpagan": "use breusch_pagan(fit)",
    "update nobs deviance dfbetas tidy glance augment": "it belongs to the fit, as in fit.nobs or fit.tidy()",
    "boxcox": "use box_cox(fit)",
    "polr clm OrderedModel": 'use ordinal("y ~ x", data)',
    "multinom mnlogit MNLogit": 'use multinomial("y ~ x", data)',
    "glm_nb NegativeBinomial negativebinomial": 'use glm("y ~ x", data, family="negative_binomial")',
    "glmnet Lasso LassoCV ElasticNet Ridge": 'use lasso("y ~ .", data).best(), with mix= for alpha, or ridge',
    "brant": "use proportional_odds(fit)",
    "Hess=": "leave it out: standard errors are always computed",
    "nfolds= foldid=": "write folds=",
    ".zeta": "use fit.thresholds",
    "regsubsets": "use best_subsets(fit)",
    "stepAIC": "use step(fit)",
    "stargazer modelsummary summary_col": "use compare(first, second)",
}
OURS = {spelling: advice for spellings, advice in _OURS.items() for spelling in spellings.split()}


class ForeignArgument(RegressionError, TypeError):
    """The argument is another package's."""


class ForeignName(RegressionError, AttributeError):
    """The name is another package's."""


def refuse_name(spelling: str) -> None:
    if spelling in OURS:
        raise ForeignName(f"There is no {spelling} here: {OURS[spelling]}.")


def advising(function: Callable[P, T]) -> Callable[P, T]:
    """Have a function answer another package's argument with our own."""
    own = inspect.signature(function).parameters
    named = [name for name, parameter in own.items() if parameter.kind is parameter.KEYWORD_ONLY]
    takes_any = any(parameter.kind is parameter.VAR_POSITIONAL for parameter in own.values())
    most = math.inf if takes_any or not named else list(own).index(named[0])

    @functools.wraps(function)
    def advised(*args: P.args, **kwargs: P.kwargs) -> T:
        if len(args) > most:
            raise ForeignArgument(f"{function.__name__} takes its options by name, such as {named[0]}=.")
        for name in kwargs:
            if name not in own and f"{name}=" in OURS:
                raise ForeignArgument(f"{function.__name__} takes no {name}= here: {OURS[f'{name}=']}.")
        return function(*args, **kwargs)

    return advised


class Advising:
    """An object that answers another package's attribute with our own."""

    def _missing(self, name: str) -> Any:
        refuse_name(f".{name}")
        return object.__getattribute__(self, name)  # to raise the usual error

    if not TYPE_CHECKING:  # a type checker would take any attribute to exist

        def __getattr__(self, name):
            return object.__getattribute__(self, name) if name.startswith("_") else self._missing(name)
