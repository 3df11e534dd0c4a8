# The flows of one spec as deployments on the work pool `parsimony`. Its workers need prefect-parsimony installed.
#
#   export PARSIMONY_NAME=claims                 # the spec's name
#   export PARSIMONY_SPEC=/project/claims.yaml   # absolute, as the worker sees it
#   export PARSIMONY_OUT=/project/runs           # absolute too, or an fsspec URL
#   prefect worker start --pool parsimony --type process
#   prefect --no-prompt deploy --all --prefect-file deploy/prefect.yaml
name: parsimony

# The flow is imported from the installed package, so there is no code to fetch.
pull: []

deployments:
  - name: "{{ $PARSIMONY_NAME }}"
    entrypoint: prefect_parsimony.flows.selection.select_model
    parameters:
      spec: "{{ $PARSIMONY_SPEC }}"
      out: "{{ $PARSIMONY_OUT }}"
    # Stopping `parsimony serve` pauses a deployment of the same name, and deploying over it would not resume it.
    paused: false
    work_pool:
      name: parsimony
    # Workers on different machines take turns too.
    concurrency_limit: 1
    schedules:
      - cron: 0 6 1 * *
        timezone: UTC
    triggers:
      - expect: [parsimony.data.arrived]
        match:
          prefect.resource.id: "parsimony.spec.{{ $PARSIMONY_NAME }}"
        parameters:
          source: "{{ event.payload.get('source') }}"
      # Enable this one to select anew when monitoring finds the model degraded.
      - enabled: false
        expect: [parsimony.degraded]
        match:
          prefect.resource.id: "parsimony.spec.{{ $PARSIMONY_NAME }}"

  # The next two need `scoring` in the spec. If it has that, make their schedules active.
  - name: "{{ $PARSIMONY_NAME }}"
    entrypoint: prefect_parsimony.flows.scoring.score_model
    parameters:
      spec: "{{ $PARSIMONY_SPEC }}"
      out: "{{ $PARSIMONY_OUT }}"
    paused: false
    work_pool:
      name: parsimony
    concurrency_limit: 1
    schedules:
      - cron: 0 2 * * *
        timezone: UTC
        active: false
    triggers:
      - expect: [parsimony.batch.arrived]
        match:
          prefect.resource.id: "parsimony.spec.{{ $PARSIMONY_NAME }}"
        parameters:
          source: "{{ event.payload.get('source') }}"

  - name: "{{ $PARSIMONY_NAME }}"
    entrypoint: prefect_parsimony.flows.monitoring.monitor_model
    parameters:
      spec: "{{ $PARSIMONY_SPEC }}"
      out: "{{ $PARSIMONY_OUT }}"
    paused: false
    work_pool:
      name: parsimony
    concurrency_limit: 1
    schedules:
      - cron: 0 4 * * *
        timezone: UTC
        active: false
    triggers:
      - expect: [parsimony.outcomes.arrived]
        match:
          prefect.resource.id: "parsimony.spec.{{ $PARSIMONY_NAME }}"
        parameters:
          source: "{{ event.payload.get('source') }}"

  # Its form in Prefect's UI approves, rejects or rolls back a version.
  - name: "{{ $PARSIMONY_NAME }}"
    entrypoint: prefect_parsimony.flows.review.review_model
    parameters:
      spec: "{{ $PARSIMONY_SPEC }}"
      out: "{{ $PARSIMONY_OUT }}"
    paused: false
    work_pool:
      name: parsimony
    concurrency_limit: 1
