"""Never a fragment for the whole: a mention settles only when its clause is accounted for."""
