"""Fitted models and their life after the choice. Nothing here imports Prefect.

Each part imports only from those above it:

    storage/      files and folders, here or behind a URL
    identity      what makes two specs, or two models, the same job
    models/       a fitted model, and its predictions for new rows
    drift         how a table differs from the one that a model was fitted on
    fitting/      a candidate refitted on all rows, with what it learns about its errors
    selecting     the procedure to its end, which is a record
    review/       whether a run's choice replaces the model in force
    history/      a spec's runs, what people did between them, and the models in force
    succession    a run as the next step of a history
    segments/     a selection for each value of `by`
    jobs, loading `select`, `fit` and `load_model`
    verify        a stored run, computed again
"""
