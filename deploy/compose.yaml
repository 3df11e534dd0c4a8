# A Prefect server on PostgreSQL, a worker, and the deployments of one spec. See docs/guides/schedules.md.
#
#   export PARSIMONY_PROJECT=/srv/claims PARSIMONY_NAME=claims   # the folder that holds claims.yaml
#   export PARSIMONY_USER="$(id -u):$(id -g)"                    # who may write to it
#   export POSTGRES_PASSWORD=... PREFECT_API_AUTH_STRING=admin:...
#   docker compose -f deploy/compose.yaml up --build
name: parsimony

x-parsimony: &parsimony
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  environment: &client
    PREFECT_API_URL: http://server:4200/api
    PREFECT_API_AUTH_STRING: ${PREFECT_API_AUTH_STRING:?set it to user:password for the Prefect server}
    # Where a reviewer's browser finds the server, for the links to the review form.
    PREFECT_UI_URL: http://127.0.0.1:4200

services:
  database:
    image: postgres:16
    restart: unless-stopped
    environment:
      POSTGRES_USER: prefect
      POSTGRES_DB: prefect
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to a new password of letters and digits}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, prefect]
      interval: 5s
      retries: 20

  server:
    <<: *parsimony
    restart: unless-stopped
    command: [prefect, server, start, --host, 0.0.0.0]
    environment:
      PREFECT_SERVER_DATABASE_CONNECTION_URL: postgresql+asyncpg://prefect:${POSTGRES_PASSWORD}@database/prefect
      PREFECT_SERVER_API_AUTH_STRING: ${PREFECT_API_AUTH_STRING}
      PREFECT_API_AUTH_STRING: ${PREFECT_API_AUTH_STRING}
      PREFECT_SERVER_UI_API_URL: http://127.0.0.1:4200/api
    ports:
      - 127.0.0.1:4200:4200
    depends_on:
      database: {condition: service_healthy}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:4200/api/health')"]
      interval: 5s
      retries: 60

  worker:
    <<: *parsimony
    restart: unless-stopped
    user: ${PARSIMONY_USER:-1000:1000}
    volumes:
      - ${PARSIMONY_PROJECT:?set it to the folder that holds the spec and its data}:/project
    depends_on:
      server: {condition: service_healthy}

  # Runs once. It fails, and starts again, until the worker has made its pool.
  deploy:
    <<: *parsimony
    restart: on-failure
    command: [prefect, --no-prompt, deploy, --all, --prefect-file, /etc/parsimony/prefect.yaml]
    working_dir: /tmp
    environment:
      <<: *client
      PARSIMONY_NAME: ${PARSIMONY_NAME:?set it to the name of the spec}
      PARSIMONY_SPEC: /project/${PARSIMONY_NAME}.yaml
      PARSIMONY_OUT: /project/runs
    depends_on:
      worker: {condition: service_started}

volumes:
  database:
