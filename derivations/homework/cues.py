"""The words that the checker reads, as a table for each language. The rest of the checker sees only the codes."""

import re
from collections.abc import Mapping
from itertools import combinations, product

# Words that say what the next formula is for. Each pattern ends where the formula starts.
_ENGLISH_BEFORE = {
    "assume": r"\b(assum(e|ing|ption)|suppos(e|ing))\b(?![^,]*\b(then|so|get|gives|have|find|obtain|show)\b)[^,;]{0,60}"
    r"|\b(assume|suppose)\b[^,;]{0,60},\s*(i\.e\.,?|that is,?)?\s*"
    r"|\b(let(ting)?|defin(e|ing)|subject to|under the (constraint|condition|restriction)s?)( that)?[\s:]*",
    "order": r"\b(assume|suppose|let|define)\b[^,;]*",
    "null hypothesis": r"\b(H_?[0₀o]|null hypothesis( is)?(?= ?:))\s*:[\s,]*",
    "other hypothesis": r"\b(H_?[1₁a]|alternative( hypothesis)?( is)?)\s*:[\s,]*",
    "let": r"\b(let(ting)?|defin(e|ing))[\s:]*",
    "where": r"\b(where|here|in which|defined (as|by)|denoted? by|denoting|such that)[\s,:]*",
    "if": r"\b(if|iff|when|whenever|given|with|for|at|provided|unless|case)( that| all| any| each| every)?\s*",
    "so": r"(\b(so|thus|hence|therefore|consequently|gives|yields|get|obtain|find|see|conclude|follows|implies"
    r"|answer|result|solution)\b[^,;]{0,40}|^\s*then|[⇒⇔∴])[\s,:;]*",
    "goal": r"(^\W*|[):]\s*|\b(want|wish|need|have|asked|aim|is) to |\b(will|must) )(show|prove|verify)( that)?[\s:]*",
    "implied": r"⇒[\s,]*",
    "given": r"\b(here|with|given|since|because|data|have|know|are|is)\b[^;]{0,30}|∵\s*",
    "reasoned": r"\b(since|because)\b[^;]*,\s*",
    "hat matrix": r"\b(hat|projection) matrix( is)?[\s,:]*",
    "explained squares": r"\b(explained|regression|model) sums? of squares( is)?[\s,:]*",
    "residual squares": r"\b((residual|error) sums? of squares|sum of squared (residuals|errors))( is)?[\s,:]*",
    "sample variance": r"\bsample variance\b[^,;]{0,30}",
    "sample covariance": r"\bsample covariance\b[^,;]{0,30}",
    "log-likelihood": r"\blog.?likelihood( function)?( is)?[\s,:]*",
    "adjusted": r"\badj(usted|\.)?\s*",
    "qualified": r"\b(partial|weighted|un-?cent\w+|pseudo|estimated|predicted|studenti[sz]ed|standardi[sz]ed|"
    r"robust|new|"
    r"reduced|marginal|conditional|pooled|population)[\s-]*",
    "model": r"\b(model|we fit|write the line as)\b[^,;]{0,20}",
    "denied": r"\b(prove or disprove|true or false|whether|is it true|mistake|wrong(ly)?|incorrect(ly)?|"
    r"false that|not (true|the case)|tempting|"
    r"(cannot|can't|must not|do not|don't) (say|conclude|write|have|get)|not (imply|follow|mean))\b[^,;]{0,30}",
    "minimise": r"\b(minimi[sz](e|es|ing|ed)|minimum of)\b[^,;]{0,45}",
    "and": r"^\s*,?\s*(and|or)( that)?\s*",
    "with": r"^\s*,?\s*with\s*",
}
# Korean puts most of its cues after the formula. Each pattern starts where the formula ends.
_ENGLISH_AFTER = {
    "hat matrix": r"\s*(be|is) the (hat|projection) matrix",
    "denied": r"\s*\?|[\s,]*(which |this )?((is|would be) (wrong|false|incorrect|a mistake|not true)|"
    r"does not hold|fails)",
}
_KOREAN_AFTER = {
    "denied": r"[^,.;]{0,15}(틀렸|틀린|틀리|잘못|거짓|실수이|실수다|성립하지\s*않)|\s*[이가은는]\s*아니",
    "assume": r"\s*(이?라고?\s*(하자|두자|놓자|하면|두면|놓으면|하고|두고|놓고|할\s*때|합시다|가정|정의)"
    r"|[을를]\s*가정|임을\s*가정|으?로\s*(두자|놓자|두면|두고|정의하자|정의하면|가정))",
    "let": r"\s*(이?라고?|으?로)\s*(하자|두|놓|하고|정의|합시다)",
    "if": r"\s*(이면|면\b|이?라면|일\s*때|인\s*경우|에\s*대하여|에\s*대해)",
    "so": r"\s*([을를]\s*얻|[이가]\s*(나온|된다|됩니다|성립)|임을\s*알)",
    "given": r"\s*(이므로|이기\s*때문|[이가]\s*주어|이고|이며)",
    "goal": r"\s*(임을|[을를]|[이가]\s*성립함을)\s*(보여라|보이(시오|자|세요|겠|고자)|증명하(라|시오|자|세요|겠|고자))",
    "minimise": r"\s*[을를]\s*최소",
    "and": r"\s*(,|이고,?|및|와|과|그리고)\s*$",
}
_KOREAN_BEFORE = {
    "adjusted": r"(수정|조정)된?\s*(결정\s*계수[는은]?)?\s*",
    "model": r"모[형델][은는을를:]?\s*",
    "log-likelihood": r"로그\s*(우도|가능도)(\s*함수)?[는은]?\s*",
    "where": r"(여기서|여기에서|이때|단,?)\s*",
    "so": r"(따라서|그러므로|그래서|결국|즉|정리하면|풀면|답은?)[^,;]{0,20}[\s,:]*",
    "reasoned": r"(므로|때문에)[\s,]*",
    "given": r"(자료|데이터|주어진)[^;]{0,30}",
}
# Words that say something of the model or of a name, wherever they stand in a sentence.
_ENGLISH = {
    "other fit": r"\b(ridge|lasso|elastic net|penali[sz]ed|regulari[sz]|(weighted|generali[sz]ed|total|restricted|"
    r"constrained|two.stage|non.?linear) least|[WG]LS|2SLS|instrumental|IV estim|robust regr|quantile regr|posterior|"
    r"bayesian (linear|regr|estim)|principal component|weighted regr|least absolute|shrink|non.?linear regr|spline|"
    r"intercept is known|known intercept|reverse regr|regress\w* (of )?x on y)",
    "ridge": r"\bridge",
    "weighted": r"\b((weighted|generali[sz]ed) least|[WG]LS|aitken)",
    "other terms": r"(?<!no )\b(omit(?!\w* (the )?(details|proof|steps|algebra|subscript|ind))|"
    r"le(ave|aving|ft) (\S+ )?out|irrelevant (variable|predictor|regressor)|"
    r"regress\w* \S+ (only on|on only|on \S+ (alone|only))|"
    r"but (we |you |I )?(only |instead )?(fit|regress|estimate|include)|(short|long) regression)",
    "true model": r"\b(true|real|correct) (\w+ )?model",
    "weights": r"\bweight",
    "Cook": r"\bcook|쿡",
    "intercept": r"\b(add|includ|restor)\w* (back )?(an|the|a) (intercept|constant term)|\bwith (an|the) intercept",
    "withdrawn": r"\b((without|drop\w*|relax\w*|remov\w*) (th\w+|any|such an?) (\w+ )?(assum|condition|restrict)|"
    r"in general|general case|no longer|for arbitrary|otherwise|if not|even (for|if|when|without)|un-?cent|"
    r"under (the alternative|H.?[1a₁]))",
    "part": r"^\W{0,3}((part \(?)?[a-h]\)|(problem|question|exercise) \d)",
    "other family": r"\b(logistic|logit|probit|poisson|generali[sz]ed linear|GLMs?|bernoulli|mixed model|"
    r"random effect)",
    "least squares": r"\b(least.squares?|OLS|linear regression|(simple|multiple) regression)",
    "comparison": r"\b(than|compar|unlike|like|versus|vs|same as|as in|as with|as for|similar|analog|contrast|extend|"
    r"generali[sz]e[s ]|recall|special case|reduces? to|later|next|previous)",
    "other variance": r"(?<!no )\b(heteros[ck]edastic|(auto|serial(ly)? )correlat|correlated errors|"
    r"errors are correlated|"
    r"(non.?constant|unequal|different) (error )?variance|AR\(1\)|clustered)",
    "usual variance": r"\b(homos[ck]edastic|(?<!non.)(?<!non)(constant|equal|common|same) (error )?variance)",
    "other mean": r"(?<!no )\b(misspecif|measurement error|measured with error|"
    r"endogen|underfit|random (predictors|regressors|design))",
    "special data": r"\b(standardi[sz](?!ed res)|normali[sz]ed|orthonormal|orthogonal (design|predictors|"
    r"columns|regressors)|balanced|dummy|binary|indicator|"
    r"uncorrelated (predictors|regressors)|(predictors|regressors|columns of \S+) are (uncorrelated|orthogonal))",
    "changed data": r"\b(swap|interchang|duplicat|re-?scal|(drop|remov|delet|add|omit)\w* (\w+ ){1,2}(point|"
    r"observation|row)|"
    r"at the mean|equally spaced|linear probability|"
    r"(predictors?|regressors?|x.values|x's|responses?|error variance|[xy]) (is|are|has|have) "
    r"(\w+ ){0,2}(zero|one|-?\d))",
    "centred": r"\b(cent(e|r)r?(ed|ing)|de.?mean|standardi[sz](?!ed res)|deviation (form|scores)|"
    r"deviations? from (their|"
    r"the) means?)",
    "predictors 0": r"\b((intercept.only|constant.mean|null|mean.only) model|only (an|the) intercept)",
    "no intercept": r"\b(through (the )?(origin|(point )?\(\s*0\s*, ?0\s*\))|no.intercept|without (an |the |"
    r"a )?(intercept|constant)|zero intercept|"
    r"intercept is (zero|0)|no constant term)",
    "predictors 1": r"\b(simple (linear )?(regression|model)|SLR|straight.line|univariate (linear )?regression|"
    r"(one|single) (predictor|regressor|covariate|explanatory|independent variable))",
    "predictors 2": r"\b(two|2) (predictors|regressors|covariates|explanatory|independent variables)",
    "predictors 3": r"\b(three|3) (predictors|regressors|covariates|explanatory|independent variables)",
    "predictors any": r"\b(multiple (linear )?regression|MLR|general linear model|"
    r"([pk]|several|many) (predictors|regressors|covariates|explanatory|independent variables))",
    "groups": r"\b(one.way|two.way|single.factor|[akgr] (§ )?(groups|treatments))",
    "normal equations": r"\b(normal equations?|first.order conditions?)",
    "minimum": r"\b(minim|maxim|smallest|largest|zero|vanish|stationary|optim)",
    "normal": r"\b(normal(?! equation|i[sz])|gaussian)",
    "not normal": r"(\b(not|without|no longer|drop\w*)|n't) (\w+ ){0,4}(normal(?! equation|i[sz])|gaussian)|"
    r"\bnon.?normal",
    "likelihood": r"\b(maximum.likelihood|MLEs?\b|ML estim)",
    "unbiased": r"\bunbiased",
    "aimed": r"\bunbiased (\w+ ){0,2}(for|of)\b",
    "aimed at all": r"\bunbiased (\w+ ){0,2}(for|of) (β|beta)(?![\w₀-₉])",
    "aimed at the slope": r"\bunbiased (\w+ ){0,2}(for|of) ((β|beta)_?[1₁]|the slope)",
    "null": r"\b(under (the )?(null|H.?0|H₀)|null hypothesis (is true|holds))|\bH_?[0₀o]\s*:",
    "hypothesis": r"\b(hypothes[ie]s|test(ing)? (whether|that|if)|against|alternative)",
    "residual SSR": r"(residual sums? of squares?|sums? of (the )?squared residuals)\W{0,12}(or |denoted |is )?"
    r"SSR|"
    r"SSR\W{0,6}(is|denotes)? ?(the )?(residual sum|sum of (the )?squared resid)|explained sum of squares\W{0,12}SSE",
    "conditional": r"\b(if|iff|when|whenever|unless|provided|as long as|in the (special )?case)\b"
    r"(?! (we|you|one|it is))",
    "suppose": r"\b(assum(e|ing)|suppos(e|ing))\b",
    "harmless": r"\b(normal|gaussian|i\.?i\.?d|independent|uncorrelated|mean (zero|0)|zero mean|variance|fixed|known|"
    r"(full|column) rank|invertible|non.?singular|linear|observ|data|sample|model|intercept|want|wish|predict|exists?)",
    "arbitrary": r"\b(constants?|arbitrary|any|every|scalars?|real numbers?|fixed|non.?random|weights)\b",
    "symmetric": r"\b(symmetric|positive.(semi.?)?definite|covariance matrix)",
    "idempotent": r"\bidempotent",
    "independent": r"\bindependent(?! variable)",
    "one pair": r"\b(?-i:(?<![A-Z\d], )[A-Z]_?\d? and [A-Z]_?\d?) (are |be )?independent|\bindependent of\b(?! each)",
    "constant": r"\b(constant|non.?random|fixed)",
    "error": r"\b(error|noise|disturbance)",
    "residual": r"\bresidual",
}
_KOREAN = {
    "other fit": r"능형|릿지|리지|라쏘|라소|벌점|정규화|가중\s*(최소|회귀)|일반화\s*최소|도구\s*변수|베이즈|"
    r"주성분|비선형|역\s*회귀",
    "ridge": r"능형|릿지|리지",
    "weighted": r"가중\s*최소|일반화\s*최소",
    "other terms": r"누락|생략된|빼고\s*(회귀|적합|추정)|만으로\s*(회귀|적합|추정)|불필요한\s*변수",
    "true model": r"(참|실제|진짜)\s*(모형|모델)",
    "weights": r"가중치",
    "intercept": r"절편을\s*(추가|포함|넣)|절편이\s*있",
    "withdrawn": r"(가정|조건)[이을]?\s*(없|빼|버리|제거)|일반적으로|일반적인\s*경우|그렇지\s*않으면|"
    r"대립\s*가설\s*(하|아래)",
    "part": r"^\W{0,3}[가나다라마]\)",
    "other family": r"로지스틱|로짓|프로빗|포아송|일반화\s*선형|베르누이",
    "least squares": r"최소\s*(제곱|자승)|선형\s*회귀",
    "comparison": r"비해|비교|달리|처럼|마찬가지|보다|확장",
    "other variance": r"(이분산|자기\s*상관|계열\s*상관)(?![^.]{0,12}(없|않))|분산이\s*(다르|일정하지)",
    "usual variance": r"등분산",
    "other mean": r"측정\s*오차|내생",
    "special data": r"표준화|가변수|더미|지시\s*변수|직교\s*설계",
    "changed data": r"[xy]\s*의\s*평균이\s*0|등간격|(관측치|관측값|점)[을를]\s*(빼|제거|추가)|바꾸",
    "centred": r"중심화|표준화",
    "predictors 0": r"절편만",
    "no intercept": r"절편이?\s*없|원점을\s*(지나|통과)|상수항이?\s*없|무절편",
    "predictors 1": r"단순\s*(선형\s*)?회귀|변수가\s*(하나|한\s*개|1\s*개)",
    "predictors 2": r"변수가\s*(둘|두\s*개|2\s*개)|(두|2)\s*개의\s*(설명|독립|예측)",
    "predictors 3": r"변수가\s*(셋|세\s*개|3\s*개)|(세|3)\s*개의\s*(설명|독립|예측)",
    "predictors any": r"다중\s*(선형\s*)?회귀|중\s*(선형\s*)?회귀|[pk]\s*개의\s*(설명|독립|예측)|변수가\s*[pk]\s*개",
    "groups": r"일원\s*(배치|분산)|이원\s*(배치|분산)",
    "normal equations": r"정규\s*방정식|1계\s*조건",
    "minimum": r"최소|최대|최솟값|0\s*으로|0\s*이\s*되",
    "normal": r"정규\s*(분포|성)",
    "not normal": r"정규\s*(분포|성)[^,.]{0,12}(않|아니|없)",
    "likelihood": r"최대\s*(우도|가능도)|최우\s*추정",
    "unbiased": r"불편|비편향",
    "null": r"(귀무\s*가설|H.?0)\s*(하에서|아래|이\s*참)",
    "hypothesis": r"가설",
    "residual SSR": r"잔차\s*제곱합\W{0,6}SSR",
    "conditional": r"(이면|라면|[일인할한는은을]\s*(때|경우))(?!문)",
    "suppose": r"가정(하자|한다|하면|합니다)",
    "harmless": r"정규|독립|분산|평균이\s*0|고정|가역|역행렬|선형|관측|자료|데이터|모형|모델|절편",
    "arbitrary": r"상수|임의|모든|가중치",
    "symmetric": r"대칭|양의?\s*정부호|양정치",
    "idempotent": r"멱등",
    "independent": r"독립(?!\s*변수)",
    "constant": r"상수",
    "error": r"오차",
    "residual": r"잔차",
}
# What p or k counts. Each pattern has the letter as a group.
_COUNTS = {
    "predictors": r"\b([pk])\s*(?:predictors|regressors|covariates|explanatory|independent variables|"
    r"개의\s*(?:설명|독립|예측))"
    r"|\b([pk])\s*(?:is|=|denotes|:)?\s*(?:the )?number of (?:predictor|regressor|covariate|explanatory|independent)"
    r"|\bn\s*[*×x]\s*\(\s*([pk])\s*\+\s*1\s*\)|\b([pk])\s*\+\s*1\)?\s*(?:\w+ )?(?:parameters|coefficients|columns)"
    r"|\b([pk])\s*는\s*(?:설명|독립|예측)\s*변수의\s*개?수|변수가\s*([pk])\s*개",
    "coefficients": r"(?<![-+] )(?<![-+])\b([pk])\s*(?:(?:unknown |regression )?(?:parameters|coefficients|"
    r"columns)|개의\s*(?:모수|회귀\s*계수))"
    r"|\b([pk])\s*(?:is|=|denotes|:)?\s*(?:the )?number of (?:\w+ )?(?:parameters|coefficients|columns)"
    r"|\bn\s*[*×x]\s*([pk])\b(?!\s*\+)|\b([pk])\s*-\s*1\s*(?:predictor|regressor|covariate|explanatory)"
    r"|\b([pk])\s*는\s*(?:모수|회귀\s*계수)의\s*개?수",
}
# Words between two formulas, or before one, that do the work of a relation sign.
_VERBS = {
    "restates": r"^\s*(,\s*or|,?\s*((which|this) (gives|is|equals|comes to)|giving|i\.e\.|that is|즉))"
    r"[\s,]*(about|approximately|roughly|약)?[\s:]*",
    "equals": r"^[\s,]*((which|this|that|and) )?(is( just| simply| equal to| given by)?|equals|(simplifies|reduces) to"
    r"|becomes|i\.e\.,?|that is,?|[은는])[\s:]*",
    "follows": r"^\s*(follows|has|is distributed as|is)( an?| the)?\s*",
    "is": r"\b(is|are|equals|is equal to|given by)[\s:]*",
    "of": r"\b(of|for|on|to|in|by|about|at|with|and|between)\s*",
}
_MOMENTS = {
    "var": r"\bvariance( of| is)?\s*|의\s*분산은\s*",
    "E": r"\b(mean|expectation|expected value)( of| is)?\s*|의\s*기[댓대]값은\s*",
    "se": r"\bstandard error( of| is)?\s*|의\s*표준\s*오차는\s*",
}
# A property that a sentence denies, or leaves open, is not one that it gives.
_DENIED = re.compile(
    r"(?i)(?:\bnot|n't|\bnever|\bno longer|\bwithout|\bneither)\b(?! only)[^,;]{0,40}?"
    r"\b(?:independent|unbiased|symmetric|idempotent)|(?:독립|불편|비편향|대칭|멱등)(?=[^,.]{0,12}(?:않|아니|아닐|없))"
)
# What follows these is not under the conditions that came before them.
OTHER_CASE = re.compile(
    r"(?i)(?=\b(?:otherwise|if not|but in general|(?:and|but|while|whereas) under)\b|그렇지\s*않으면)"
)
NEXT_CASE = re.compile(r"(?i)\s*(?:[,;]\s*(?:and|but|while|whereas)?|and|but|while|whereas)\s*(?:if|when)\b")
SENTENCE_END = re.compile(r"(?<!\b[a-zA-Z])(?<!\b[eE]q)(?<!\bvs)(?<!\bresp)(?<!\bcf)(?<!\biid)[.!。](?=\s|$)|(?<=\?)\.")


def _found(tables: tuple[Mapping[str, str], ...], text: str, template: str) -> set[str]:
    patterns = ((code, template.format(pattern)) for table in tables for code, pattern in table.items())
    return {code for code, pattern in patterns if re.search(pattern, text, re.IGNORECASE)}


def around(before: str, after: str) -> set[str]:
    """What the words on either side of a formula say that it is for. `and` joins it to the one before."""
    ahead = _found((_ENGLISH_BEFORE, _KOREAN_BEFORE), before[-120:], "(?:{})$")
    behind = _found((_ENGLISH_AFTER, _KOREAN_AFTER), after[:40], "^(?:{})")
    return ahead | {"joined" if code == "and" else code for code in behind}


def verb(words: str) -> str | None:
    """What the words before an expression say of it: `restates`, `equals`, `follows` a law, `is`, or `of`."""
    found = _found((_VERBS,), words[-60:], "(?:{})$")
    return next((code for code in _VERBS if code in found), None)


def independent(outline: str) -> list[tuple[int, int]]:
    """The pairs that a sentence calls independent. In its outline, §0, §1 and so on stand for its expressions."""
    some = r"(§\d+(?:\s*(?:,\s*and|,|and|[와과])\s*§\d+)*)"
    called = r"(?:is|are) (?:statistically |mutually )?independent(?! var)|[은는]\s*(?:서로\s*)?독립[이입](?!\s*아)"
    pairs: list[tuple[int, int]] = []
    for match in re.finditer(rf"{some}\s*(?:{called})(?: of\s*{some}|(?! of))", outline):
        first, second = ([int(each) for each in re.findall(r"\d+", part)] for part in match.groups(""))
        pairs += product(first, second) if second else combinations(first, 2)
    return pairs


def gives_a_law(words: str) -> bool:
    return "follows" in _found((_VERBS,), words[-60:], "(?:{})$")


def moment(words: str) -> str | None:
    """The moment that the words before an expression name."""
    return next(iter(_found((_MOMENTS,), words[-60:], "(?:{})$")), None)


def follows(after: str) -> bool:
    """Whether the words after a formula make it a premise or a condition."""
    return not _found((_KOREAN_AFTER,), after[:40], "^(?:{})").isdisjoint({"assume", "if"})


def within(sentence: str) -> frozenset[str]:
    return frozenset(_found((_ENGLISH, _KOREAN), _DENIED.sub("not", sentence), "{}"))


def counts(text: str) -> set[tuple[str, str]]:
    """Each letter that some words say counts the predictors or the coefficients, with which."""
    found = ((match, counted) for counted, pattern in _COUNTS.items() for match in re.finditer(pattern, text))
    return {(match[match.lastindex or 0], counted) for match, counted in found}


def is_words(text: str) -> bool:
    """Whether prose is more than the keywords that work with no prose may use."""
    rest = re.sub(r"(?i)\b(assume|let|define|if|then|when|where|and|so|step|minimi[sz]e)\b", "", text)
    return bool(re.search(r"[^\W\d_]{2}", rest))


def describes(after: str) -> bool:
    """Whether the words after a lone name say what it is."""
    return bool(re.match(r"\s*(\b(is|are|be|denotes?|represents?|stands|as|to be)\b|:|[은는를을]\s|이?라고?\s)", after))
