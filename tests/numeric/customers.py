"""Simulated customers, with long names and large values."""

import numpy as np
import pandas as pd

MONTHS, INCOME = "months_since_last_purchase", "annual_household_income_in_won"
EMAILS, REGION = "number_of_marketing_emails_opened", "customer_sales_region"
SPEND, CHURNED = "total_spend_over_the_following_twelve_months", "churned_within_twelve_months"

_rng = np.random.default_rng(0)
_months, _income, _emails = _rng.integers(0, 40, 300), _rng.lognormal(17.5, 0.4, 300), _rng.poisson(6, 300)
_region = _rng.choice(["North Metropolitan Area", "South", "East", "West Coast and Islands"], 300)
_mean = 6e6 - 4e4 * _months + 0.03 * _income + 3e5 * _emails * (_region == "South")
CUSTOMERS = pd.DataFrame(
    {
        MONTHS: _months,
        INCOME: _income,
        EMAILS: _emails,
        REGION: _region,
        SPEND: _rng.normal(_mean, 8e5),
        CHURNED: _rng.random(300) < 1 / (1 + np.exp(1 - 0.06 * _months)),
    }
)
