"""English cue words, by their codes."""

_ESTIMATED, _COMES_TO = r"((least.squares|OLS|estimated|fitted) )?", r" (is|are|equals|comes to)[\s:]*"
_PREDICTION = r"(prediction|(predicted|fitted) value)"
# Words that say what the next formula is for. Each pattern ends where the formula starts.
BEFORE = {
    "assume": r"\b(assum(e|ing|ption)|suppos(e|ing))\b(?![^,]*\b(then|so|get|gives|have|find|obtain|show)\b)[^,;]{0,60}"
    r"|\b(assume|suppose)\b[^,;]{0,60},\s*(i\.e\.,?|that is,?)?\s*"
    r"|\b(let(ting)?|defin(e|ing)|subject to|under the (constraint|condition|restriction)s?)( that)?[\s:]*",
    "worded": r"[^\W\d_]{2}.{0,40}",
    "order": r"\b(assume|suppose|let|define)\b[^,;]*",
    "null hypothesis": r"\b(H_?[0₀o]|null hypothesis( is)?(?= ?:))\s*:[\s,]*",
    "other hypothesis": r"\b(H_?[1₁a]|alternative( hypothesis)?( is)?)\s*:[\s,]*",
    "let": r"\b(let(ting)?|defin(e|ing))[\s:]*",
    "where": r"\b(where|here|in which|defined (as|by)|denoted? by|denoting|such that)[\s,:]*",
    "if": r"\b(if|iff|when|whenever|given|with|for|at|provided|unless|case)( that| all| any| each| every)?\s*",
    "new clause": r"(\b(and|but|which|so|while|whereas)|;),? (if|when|whenever|for|at|with)\s*",
    "loosely if": r"\b(given|with|for|at)( that)?\s*",
    "reached at": r"\b(vanish\w*|is (zero|0)|(mini|maxi)mi[sz]ed|(mini|maxi)mum( is)?( attained)?) at\s*",
    "taken up": r"\b((start|begin|combin|compar|substitut|look|arriv|replac|agree|left|end)\w*( \w+){0,2}|along|"
    r"together) (with|for|at)\s*",
    "so": r"(\b(so|thus|hence|therefore|consequently|gives|yields|get|obtain|(?<=[a-z,] )find|see|conclude|follows"
    r"|implies|answer|result|solution)\b[^,;]{0,40}|^\s*then|[⇒⇔∴])[\s,:;]*",
    "goal": r"(^\W*|[):]\s*|\b(want|wish|need|have|asked|aim|is) to |\b(will|must) )(show|prove|verify)( that)?[\s:]*",
    "implied": r"⇒[\s,]*",
    "given": r"\b(here|with|given|since|because|data|have|know|are|is)\b[^;]{0,30}|∵\s*",
    "reported": r"^(?!.*\b(so|thus|hence|therefore|this|which|that|solving)\b).*\b(gives|yields)\b[^,;]{0,20}",
    "reasoned": r"\b(since|because)\b[^;]*,\s*",
    "hat matrix": r"\b((hat|projection) matrix|projection onto the column space of X)( is)?[\s,:]*",
    "explained squares": r"\b(explained|regression|model) sums? of squares( is)?[\s,:]*",
    "residual squares": r"\b((residual|error) sums? of squares|sum of squared (residuals|errors))( is)?[\s,:]*",
    "sample variance": r"\bsample variance\b[^,;]{0,30}",
    "sample covariance": r"\bsample covariance\b[^,;]{0,30}",
    "residual maker": r"\b(residual.maker|annihilator)( matrix)?( is)?[\s,:]*",
    "slope variance": r"\bvariance of the ((least.squares|OLS|estimated) )?slope( in simple \w+( \w+)?)? is[\s:]*",
    "prediction variance": r"\bvariance of the (prediction error|error in predicting)\b[^,;]{0,40} is[\s:]*",
    "unbiased variance": r"\bunbiased estimat\w+ (of|for) (the error variance|σ\^?[2²]|sigma\^2) is[\s:]*",
    "slope weights": r"\b(OLS|least.squares) slope is a (linear comb|weighted)[^,;]{0,40} with weights[\s:]*",
    "best weights": r"\b(efficient|optimal|appropriate|right|correct) weights are( \w+)?[\s:]*",
    "a named result": r"\b(variance|covariance matrix|information|leverage|(studenti|standardi)[sz]ed \w+|determinant|"
    r"score|cent(e|r)r?ing matrix|fitted (vector|values?)|test statistic|mallows\S* \w+|logistic function)"
    r"( of [\w ]{1,25})? is[\s:]*",
    "the estimator": r"\b(least.squares|[OWG]LS|maximum.likelihood|ridge)( \w+)? (estimat\w+|slope|solution)"
    r"( of \S+)? is[\s:]*|\bMLE( of \S+)? is[\s:]*",
    "the slope": rf"(?<!of )(?<!for )\bthe {_ESTIMATED}slope( estimate)?({_COMES_TO}| )",
    "the intercept": rf"(?<!of )(?<!for )\bthe {_ESTIMATED}intercept( estimate)?{_COMES_TO}",
    "the slope's error": rf"\bstandard error of the {_ESTIMATED}slope{_COMES_TO}",
    "the error variance": rf"\b(mean squared? error|(estimate of the|estimated) error variance){_COMES_TO}",
    "the prediction": rf"\bthe {_PREDICTION}{_COMES_TO}",
    "the error degrees": rf"\b(error|residual) (degrees of freedom|df){_COMES_TO}",
    "the correlation": rf"\bthe (sample )?correlation( coefficient)?{_COMES_TO}",
    "the determination": rf"\b(coefficient of determination|(proportion|fraction) [\w ]{{0,25}}explained){_COMES_TO}",
    "partial F": r"\bpartial F\b[^,;]{0,30}",
    "log-likelihood": r"\blog.?likelihood( function)?( (of|for) the (normal|gaussian)[^,;]{0,30})?( is)?[\s,:]*",
    "plain likelihood": r"(?<!log )(?<!log-)\blikelihood( function)?( (of|for) [^,;]{0,30})? is[\s,:]*",
    "criterion": r"\bleast.squares (criterion|objective|loss)( function)? is[\s:]*",
    "adjusted": r"\badj(usted|\.)?\s*",
    "qualified": r"\b(partial|weighted|un-?cent\w+|pseudo|estimated|predicted|studenti[sz]ed|standardi[sz]ed|"
    r"robust|new|"
    r"reduced|marginal|conditional|pooled|population)[\s-]*",
    "model": r"\b(model|we fit|write the line as)\b[^,;]{0,20}",
    "denied": r"\b(prove or disprove|true or false|whether|is it true|mistake|wrong(ly)?|incorrect(ly)?|"
    r"false that|not (true|the case)|tempting|nothing (guarantees|says|forces)|no (guarantee|reason)( that| why)?|"
    r"(cannot|can't|must not|do not|don't) (say|conclude|write|have|get|assume|suppose|require|need)|not (imply|"
    r"follow|mean))\b[^,;]{0,30}",
    "solving": r"\b(solv(e|ing)|set(ting)?)( the equation)?\s*",
    "minimise": r"\b(minimi[sz](e|es|ing|ed)|minimum of)\b[^,;]{0,45}",
    "and": r"^\s*,?\s*(and|or)( that)?\s*",
    "with": r"^\s*,?\s*with\s*",
}
# Each of these starts where the formula ends.
AFTER = {
    "hat matrix": r"\s*(be|is) the (hat|projection) matrix",
    "denied": r"\s*\?|[\s,]*(which |this )?((is|would be) (wrong|false|incorrect|a mistake|not true)|"
    r"(does|need|may) not hold|(can |may )?fails?\b)",
    "implies": r"\s*⇒",
}
_STANDARDISED = (
    r"standardi[sz](ed(?! res)|ation|(e|ing) (\w+ ){0,2}(predictor|variable|regressor|feature|column|data|[xy]\b))|"
    r"z.scores"
)
# Words that say something of the model or of a name, wherever they stand in a sentence.
WITHIN = {
    "other fit": r"\b(ridge|lasso|elastic net|penali[sz]ed|regulari[sz]|(weighted|generali[sz]ed|total|restricted|"
    r"constrained|two.stage|non.?linear) least|[WG]LS|2SLS|instrumental|(as an|the) instrument\b|IV estim|robust regr|"
    r"quantile regr|posterior|"
    r"bayesian (linear|regr|estim)|principal component|weighted regr|least absolute|shrink|non.?linear regr|spline|"
    r"absolute (deviations|errors|residuals)|held.out|(test|validation) (set|data|sample)|out.of.sample|"
    r"weighted (fit|line)|(re)?fit\w* with weights|major axis|orthogonal regr|by eye|any (other )?line\b|"
    r"predict\w* x from y|regress\w* \w+ on \w+ instead|intercept is known|known intercept|reverse regr|"
    r"regress\w* (of )?x on y)",
    "ridge": r"\bridge",
    "weighted": r"\b((weighted|generali[sz]ed) least|[WG]LS|aitken)",
    "other terms": r"(?<!no )\b(omit(?!\w* (the )?(details|proof|steps|algebra|subscript|ind|(\S+ )?(unit|case|obs|"
    r"point|row)))|"
    r"le(ave|aving|ft) (?!one)(\S+ )?out|irrelevant (variable|predictor|regressor)|"
    r"\bus(e|ing) only\b|regress\w* \S+ (only on|on only|on \S+ (alone|only))|"
    r"add\w* an? ((squared|quadratic|cubic|interaction) term|term in)|"
    r"(add\w* (as )?|includ\w* )(an? (second|third|further|extra|new)|another) "
    r"(predictor|regressor|variable|covariate)|"
    r"but (we |you |I )?(only |instead )?(fit|regress|estimate|include)|(short|long) regression)",
    "curve": r"\b(quadratic|cubic|polynomial) (model|regression|fit)|(이차|삼차|다항)\s*(회귀|모형)",
    "true model": r"\b(true|real|correct) (\w+ )?model",
    "penalised": r"\b(ridge|penali[sz]ed|regulari[sz]|shrink)",
    "lasso": r"\b(lasso|elastic net)",
    "requires": r"\b(forces?|requires?|must|needs?|means|implies)\b",
    "studentised": r"\bstudenti[sz]ed|스튜던트화",
    "prior": r"\bprior\b|사전\s*분포",
    "weighted loss": r"\bminimi[sz]\w+ the weighted\b",
    "definite": r"\bpositive.definite|양의?\s*정부호|양정치",
    "binary": r"\b(binary|dummy|indicator|0 or 1|is 1 for)\b(?![^.]{0,30}([-−] ?1|and 2)\b)|"
    r"0\s*(또는|이나)\s*1|이진|가변수|더미|지시\s*변수",
    "ones": r"\bmatrix of (all )?(ones|1's)",
    "weights": r"\bweight",
    "own weights": r"\bweights?\b|가중치",
    "new example": r"\b(now|instead|another|second|other|new|next|different|example|if|were|would|after|"
    r"reduced|full|(design|plan|model|case|study|sample|data ?set|experiment|group) ([b-d2-4]|ii))\b|"
    r"^\W{0,3}\(?[a-h\d][).]|이번|이제|다른|만약|두\s*번째",
    "Cook": r"\bcook|쿡",
    "intercept": r"\b(add|includ|restor)\w* (back )?(an|the|a) (intercept|constant term)|\bwith (an |the )?intercept",
    "withdrawn": r"\b((without|drop\w*|relax\w*|remov\w*) (th\w+|any|such an?) (\w+ )?(assum|condition|restrict)|"
    r"(original|any|general) data|be arbitrary|is not zero|in general|general case|no longer|for arbitrary|otherwise|"
    r"if not|even (for|if|when|without)|un-?cent|"
    r"under (the alternative|H.?[1a₁]))",
    "part": r"^\W{0,3}((part \(?)?[a-h]\)|(problem|question|exercise|case) \d)",
    "other family": r"\b(logistic|logit|probit|poisson|generali[sz]ed linear|GLMs?|bernoulli|mixed model|"
    r"random effect)",
    "least squares": r"\b(least.squares?|OLS|linear regression|(simple|multiple) regression)",
    "comparison": r"\b(than|compar|unlike|like\b|versus|vs|same as|as in|as with|as for|similar|analog|contrast|extend|"
    r"generali[sz]e[s ]|recall|special case|reduces? to|later|next|previous)",
    "other variance": r"(?<!no )\b(heteros[ck]edastic|(auto|serial(ly)? )correlat|correlated errors|"
    r"errors are correlated|"
    r"(non.?constant|unequal|different) (error )?variance|AR\(1\)|clustered|share an? (random|common) (\w+ )?effect|"
    r"variance (of the errors? )?(grows|increases|decreases|depends|changes))",
    "usual variance": r"\b(homos[ck]edastic|(?<!non.)(?<!non)(constant|equal|common|same) (error )?variance)",
    "other mean": r"(?<!no )\b(misspecif|measurement error|measured with error|"
    r"endogen|(is|are) in the error term|correlated with the error|underfit|random (predictors|regressors|design))",
    "special data": rf"\b({_STANDARDISED}|normali[sz]ed|orthonormal|orthogonal (design|predictors|"
    r"columns|regressors)|correlation (form|transformation)|unit.length|balanced|dummy|binary|indicator|"
    r"uncorrelated (predictors|regressors)|(predictors|regressors|columns of \S+) are (uncorrelated|orthogonal))",
    "changed data": r"\b(swap|revers\w* the|interchang|duplicat|re-?scal|"
    r"(drop|remov|delet|add|omit)\w* (?!over|up|across)"
    r"(\w+ ){1,2}(point|observation|row)|(single|one).sample|in per ?cent|"
    r"(?<!est )at the mean|equally spaced|symmetric(ally)? (about|around)|values 1, ?2|"
    r"subtract\w* (the|its|their) means?|(values|x's) sum to zero|lower.?case[^.;]{0,30}deviation|unit variance|"
    r"add\w* \d+ to (each|every|all)|slope is (positive|negative)|slope (is )?known|"
    r"in (thousands|millions)|linear probability|"
    r"(predictors?|regressors?|x.values|x's|responses?|error variance|[xy]) (is|are|has|have) "
    r"(\w+ ){0,2}(zero|one|-?\d))",
    "centred": rf"\b(cent(e|r)r?(ed|ing)|de.?mean|{_STANDARDISED}|deviation (form|scores)|"
    r"deviations? from (their|"
    r"the) means?)",
    "predictors 0": r"\b((intercept.only|constant.mean|null|mean.only) model|only (an|the) intercept)",
    "one sample": r"\b(i\.?i\.?d\.?|random sample)[^.;]{0,30} with mean (μ|mu) and variance (σ|sigma)",
    "origin aside": r"(\b(not|unlike|compared (with|to))|n't)\b[^.;,]{0,30}(through|no.intercept)|"
    r"\((the same|similar|likewise|for the|with|without|if|when)\b[^()]*(origin|intercept)[^()]*\)",
    "maybe no intercept": r"\b(intercept|constant term) (is |to be )?(fixed|set|forced|constrained)? ?(at |"
    r"to )?(zero|0\b)|"
    r"\bno (β|beta)_?[0₀]|\bproportional model",
    "usual model": r"\b(usual|full|original|ordinary|standard) (\w+ ){0,3}model",
    "reduced model": r"\breduced model|\bno slope|\bslope is (zero|0\b)",
    "in general": r"\bin general\b",
    "next problem": r"^\W{0,3}((problem|question|exercise) |Q)\d",
    "critical": r"\b(critical|tab(le|ulated)|cut.?off|quantile)",
    "no intercept": r"\b(through (the )?(origin|(point )?\(\s*0\s*, ?0\s*\))|no.intercept|without (an |the |"
    r"a )?(intercept|constant)|zero intercept|"
    r"intercept is (zero|0)|no constant term|(drop|remov|suppress)\w* the (intercept|constant) (from|and))|"
    r"~ ?(0 ?\+|[\w +]+ ?(- ?1|\+ ?0)\))",
    "predictors 1": r"\b(simple (linear )?(regression|model)|SLR(?!\.\d)|straight.line|univariate (linear )?regression|"
    r"(one|single) (predictor|regressor|covariate|explanatory|independent variable))",
    "predictors 2": r"\b(two|2) (predictors|regressors|covariates|explanatory|independent variables)",
    "predictors 3": r"\b(three|3) (predictors|regressors|covariates|explanatory|independent variables)",
    "predictors 4": r"\b(four|4) (predictors|regressors|covariates|explanatory|independent variables)",
    "predictors any": r"\b(multiple (linear )?regression|MLR(?!\.\d)|general linear model|"
    r"([pk]|several|many|more) (predictors|regressors|covariates|explanatory|independent variables))",
    "groups": r"\b(one.way|two.way|single.factor|[akgr] (§ )?(groups|treatments))",
    "normal equations": r"\b(normal equations?|first.order conditions?)",
    "set to zero": r"\b(differentiat|derivatives?|partials|gradient)[^.;]{0,60}\bto (zero|0)\b",
    "all centred": r"(?<!not )\b(all (the )?variables|(?<!all )the (variables|data)) (are|have been) "
    r"(mean.)?cent(e|r)r?ed|(?<!not )\bin deviation form",
    "minimum": r"\b(minim|maxim|smallest|largest|zero|vanish|stationary|optim)",
    "normal": r"\b(normal(?! equation|i[sz])|gaussian)",
    "not normal": r"(\b(not|without|no longer|drop\w*)|n't) (\w+ ){0,4}(normal(?! equation|i[sz])|gaussian)|"
    r"\bnon.?normal|\berrors? (\S+ ){0,3}(uniform\b|skewed|heavy.tailed|laplac|exponential|cauchy|t.distributed)|"
    r"\b(whatever|regardless of|for any) (\w+ ){0,5}distribution",
    "likelihood": r"\b(maximum.likelihood|MLEs?\b|ML estim)",
    "any likelihood": r"\blikelihood|\bmaximi[sz]e[dr]\b|우도|가능도",
    "loss": r"\b(loss|cost|one observation|single observation|trials)\b|손실|비용",
    "uncorrelated": r"\buncorrelated|무상관",
    "unbiased": r"\bunbiased",
    "aimed": r"\bunbiased (\w+ ){0,2}(for|of)\b",
    "aimed at all": r"\bunbiased (\w+ ){0,2}(for|of) (β|beta)(?![\w₀-₉])",
    "aimed at the slope": r"\bunbiased (\w+ ){0,2}(for|of) ((β|beta)_?[1₁]|the slope)",
    "null": r"\b(under (the )?(null|H.?0|H₀)|(null hypothesis|H.?0?) (is true|holds))|\bH_?[0₀o]\s*:",
    "hypothesis": r"\b(hypothes[ie]s|test(ing)? (whether|that|if)|(to|we) test (β|beta)|against|alternative)",
    "inference": r"^\W*(then|so|thus|hence|therefore|consequently|accordingly|after th|there\b|it follows|"
    r"this (gives|means|makes)|as a result|in (this|that) case)",
    "routine": r"\b(differentiat|derivative|gradient|expand|substitut|plug|rearrang|simplif|solv|multiply|divid|"
    r"factor|cancel|vanish|cross.(term|product)|both sides|expectations?\b|lineari?ty|squaring|add and subtract|recall|"
    r"defin|show|prove|proof|derive|find|compute|calculate|verify|use\b|using|apply|start|begin|identity|term|"
    r"theorem|lemma|rule|propert|step|formula|equation|matrix|symmetric|idempotent|estimat|test|be random var|(error|"
    r"regression) sum of squares|slopes)",
    "true value": r"\btrue (slope|intercept|coefficient|parameter)",
    "of a third": r"\b(each|both|are|all)( \w+)? independent of(?! each| one another| the other)",
    "conditional": r"\b(if|iff|when|whenever|unless|provided|as long as|in the (special )?case)\b"
    r"(?! (we|you|one|it is|\S+ (increases|rises|goes up|changes) by))",
    "at a point": r"\b(at|for) \S+ §",
    "converse": r"\b(iff|only (if|when)|(exactly|precisely) when)\b",
    "other language": r"[\u0400-\u04ff\u0590-\u06ff\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff]{2}",
    "question": r"\?|\b(whether|true or false|disprove|would|could|might|may|suppose|tempting|claims?)\b",
    "prediction interval": r"\b(prediction|forecast) (interval|limits)|\bPI\b|\b(new|future) (observation|response)",
    "binary or counts": r"\b(logistic|logit|bernoulli|poisson)",
    "the prediction": rf"\bthe {_PREDICTION} (at|for|when) x § is\b",
    "p-value": r"\bp.?val",
    "reject": r"(?<!not )(?<!n't )(?<!to )(?<!not be )\breject(s|ed)?\b",
    "retain": r"(not|n't|fails? to|failed to|not be) reject|\b(retain|accept) (the null|H.?0)",
    "other interval": r"\b(simultaneous|bonferroni|hotelling|scheff|tukey|joint|family|approximate\b|asymptotic|"
    r"large.sample|known|wald|one.sided|band|bootstrap|credible|odds)",
    "estimated": r"\bestimated\b|추정\s*(분산|된|값|치)",
    "solve": r"\bsolv(e|es|ing)\b",
    "consider": r"^\W*consider\b",
    "suppose": r"\b(assum(e|ing)|suppos(e|ing))\b",
    "harmless": r"\b(normal|gaussian|i\.?i\.?d|independent|uncorrelated|mean (zero|0)|zero mean|variance|fixed|known|"
    r"(full|column) rank|invertible|non.?singular|linear|observ|data|sample|model|intercept|want|wish|predict|exists?)",
    "arbitrary": r"\b(constants?|arbitrary|any|every|scalars?|real numbers?|fixed|non.?random|weights|instruments?)\b",
    "symmetric": r"\b((?<!skew.)(?<!anti.)symmetric|positive.(semi.?)?definite|covariance matrix)",
    "idempotent": r"\bidempotent",
    "diagonal": r"\bdiagonal(?! (entr|elem|of))",
    "independent": r"\bindependent(?! variable)",
    "one pair": r"\b(?-i:(?<![A-Z\d], )[A-Z]_?\d? and [A-Z]_?\d?) (are |be )?independent|\bindependent of\b(?! each)",
    "constant": r"\b(constant|non.?random|fixed)",
    "error": r"\b(error|noise|disturbance)",
    "residual": r"\bresidual",
}
_IS = r"[^.;§]{0,20}?\b(is|are|be|denotes?|for|means|as) (the |an? )?(\w+ ){0,2}"
# Words that give some usual names, or functions, a meaning that other books have for them.
OTHER_MEANINGS = {
    "x_bar y_bar": rf"bar\W*[xy]{_IS}(median|(weighted|trimmed|geometric|population) (mean|average))",
    "r": r"\b(spearman|kendall|rank correlation|outlier|(studenti|standardi)[sz]ed resid)",
    "R": rf"\bR\W*2{_IS}(adjusted|pseudo|un-?cent)",
    "SSXX SSXY SSYY": rf"\bS+\W*_?\W*[xy]{{2}}\b{_IS}(uncorrected|raw|variance|covariance)",
    "SST MST": r"(treatment sums? of squares|처리\s*제곱합)\W+(\w+\W+)?SST\b|\buncorrected|"
    rf"\b[SM]ST\b{_IS}(treatment|uncorrected|un-?cent)",
    "SSR SSE": r"\bE (is |stands )?for explained",
    "MSE": r"\bmean.squared? error of (the|an?|this) (\w+ ){0,2}(estimat|slope|intercept)",
    "H": rf"\bH\b{_IS}(cent(e|r)r?ing|hessian|householder|orthogonal matrix)",
    "D": rf"\bD\b{_IS}(half|deviance|mean|average)",
    "beta_hat_0 beta_hat_1": r"(b|beta)_?0 (is|be|denotes) the slope|(b|beta)_?1 (is|be|denotes) the intercept",
    "e": r"\b(prediction|forecast) error\b[^.;]{0,20}variance",
    "e e_#": r"\b(fitted|predicted)( values?)? minus (the )?(observed|actual)",
    "s_x s_y s_xy": r"\b(divisor|denominator) (of )?n\b(?! ?[-−])",
    "OR RR": r"\b(probit|poisson|rate ratio|(two|three|five|ten|[2-9]|\d\d+|c).units? (increase|change|rise))|"
    r"\bcod(ed|ing)\b.{0,30}[-−] ?1\b",
    "N": r"\bN\W*mean\W*(sd|standard)|\bstandard deviation as (the |its )?second|"
    r"\bsecond (argument|parameter)[^.;]{0,20} standard deviation",
    "W": r"\bW\b[^.;]{0,30}\b(not|non).?diagonal",
    "log": r"\b(base (ten|two|10|2)|common logarithm)|상용\s*로그",
}
REPLICATES = (
    r"\b([nrmJ]) (?:observations|replicat\w+|units|runs|plots|subjects)(?: \w+){0,2} (?:each|per)\b|"
    r"\beach (?:of size|with|has|having|based on|comes? from|replicated) ([nrmJ])\b"
)
CONFIDENCE_LEVEL = r"(\d\d(?:\.\d+)?) ?(?:\\?%|per ?cent) (?:\w+ ){0,2}(?:interval|limits|C\.?I\b|P\.?I\b)"
_SHARE = r"(\d\d?(?:\.\d+)?) ?(?:\\?%|per ?cent) of (?:the )?(?:total )?(?:variation|variance|variability)"
EXPLAINED_SHARE = (
    rf"(?<!not )\b(?:explains|accounts for) (?:about |only |roughly )?{_SHARE}"
    rf"|{_SHARE}(?: (?:in|of) [^,.;]{{1,40}}?)? (?:is|can be) (?:explained|accounted for)"
)
_BY = r" by (?:about |roughly |approximately )?(\d+(?:\.\d+)?) ?(?:\\?%|per ?cent)"
_ODDS = r"\bodds(?: of [\w ]{1,30}?)? "
ODDS_RISE = rf"(?:{_ODDS}(?:rise|increase|grow|go up)s?|\b(?:raises|increases) the odds){_BY}"
ODDS_FALL = rf"(?:{_ODDS}(?:fall|decrease|drop|go down)s?|\b(?:lowers|decreases|reduces) the odds){_BY}"
# In an outline, §0, §1, … stand for a sentence's expressions.
REGRESSION = (
    r"§(\d+) (?:(?:be|is|are|denotes?) )?the (?:OLS |estimated )?(slope|residual)s? (?:from|of|in) "
    r"(?:(?:the|a) (?:simple |auxiliary )?regression of|regressing) §(\d+) on §(\d+)(?! ?(?:and|,) ?§\d+(?! (?:be|is|"
    r"the)))"
)
MOMENTS = (
    r"§(\d+) (?:has|have|(?:be|is) an? [\w -]{0,30}with) (?:mean|expectation)(?: vector)? §(\d+) and "
    r"(?:co|variance.co)?variance(?: matrix)? §(\d+)"
)
_A, _C = (
    r"(?:^|(?<=[,:] )|(?<=so )|(?<=thus )|(?<=hence )|(?<=fore )|(?<=that )|(?<=and )|(?<=matrix ))(?P<a>[^\s,]+)",
    r"(?P<c>[^\s,]+)",
)
_IT_IS = rf"{_A} is (?:also |indeed |therefore )?(?P<no>not )?"
_EIGENVALUES = r"\b(?:the|all) eigenvalues of (?P<a>[^\s,]+) are (?:all |either |only )?"
# What a sentence may say of an expression a, or of a and others. The group `no` denies it.
PROPERTIES = [
    ("idempotent", rf"{_IT_IS}(?:symmetric (?:and|but) )?idempotent"),
    ("symmetric", rf"{_IT_IS}(?:idempotent and )?symmetric"),
    ("unbiased", rf"{_IT_IS}(?:an )?unbiased(?: estimat\w+)?(?: (?:of|for) {_C}|(?=[ .,]*$))"),
    ("unbiased", rf"{_A} is (?:a )?(?P<no>biased)(?: estimat\w+)?(?: (?:of|for) {_C}|(?=[ .,]*$))"),
    ("invertible", rf"{_IT_IS}(?:invertible|non.?singular)"),
    ("eigenvalues", rf"{_EIGENVALUES}{_C} (?:and|or) (?P<d>[^\s,]+?)(?=[ .,]*$|,| so)"),
    ("eigenvalue", rf"{_EIGENVALUES}(?P<c>[^\s,]+?)[ .]*$"),
    ("uncorrelated", rf"{_A} and {_C} are (?:un|not |(?P<no>))correlated"),
    ("uncorrelated", rf"{_IT_IS}uncorrelated with {_C}"),
    ("orthogonal", rf"{_A} and {_C} are (?P<no>not )?orthogonal"),
    ("orthogonal", rf"{_IT_IS}orthogonal to {_C}"),
]
