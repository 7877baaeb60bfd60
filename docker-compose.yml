# Dokodare on one machine. docs/deployment.md explains the variables, HTTPS and more machines.
name: dokodare

x-image: &image
  build: .
  init: true
  security_opt: [no-new-privileges:true]
  logging: &logging
    driver: local # rotates, so that logs cannot fill the disk

x-app: &app
  <<: *image
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://dokodare@postgres:5432/dokodare
    DATABASE_PASSWORD_FILE: /srv/secrets/postgres
    REDIS_URL: redis://redis:6379/0
    REDIS_PASSWORD_FILE: /srv/secrets/redis
    DOKODARE_SECRET_KEY_FILE: /srv/secrets/secret_key
    DOKODARE_FILES: /srv/files
    DOKODARE_COPIES: /srv/backups/copies
    DOKODARE_BEHIND_NGINX: "1"
    DOKODARE_LOG_REQUESTS: "1"
    DOKODARE_URL: ${DOKODARE_URL:-http://127.0.0.1:8000}
    DOKODARE_PUBLISH: ${DOKODARE_PUBLISH:-127.0.0.1:8000}
    # These have a value only if .env gives them one.
    DOKODARE_LOCAL_NETWORKS:
    DOKODARE_METRICS_TOKEN:
    DOKODARE_S3_URL:
    AWS_ACCESS_KEY_ID:
    AWS_SECRET_ACCESS_KEY:
    AWS_DEFAULT_REGION:
  volumes:
    - secrets:/srv/secrets
    - files:/srv/files
    - backups:/srv/backups
    - ${DOKODARE_CLIPS:-./clips}:/srv/clips:ro
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

x-healthy: &healthy
  interval: 30s
  timeout: 20s
  start_period: 60s

services:
  secrets:
    <<: *image
    command: sh deploy/make-secrets /srv/secrets
    volumes: [secrets:/srv/secrets]

  postgres:
    image: postgres:15-bookworm
    restart: unless-stopped
    logging: *logging
    # By default, the log of a failed statement would hold its values.
    command: postgres -c log_min_error_statement=panic -c log_error_verbosity=terse
    shm_size: 256mb
    environment:
      POSTGRES_USER: dokodare
      POSTGRES_PASSWORD_FILE: /srv/secrets/postgres
    volumes:
      - secrets:/srv/secrets:ro
      - database:/var/lib/postgresql/data
    depends_on:
      secrets: { condition: service_completed_successfully }
    healthcheck:
      <<: *healthy
      test: pg_isready --host 127.0.0.1 --username dokodare

  redis:
    # It saves nothing: the database has every job, and beat sends them again.
    image: redis:7-bookworm
    restart: unless-stopped
    logging: *logging
    user: redis
    command: redis-server /srv/secrets/redis.conf --save ""
    volumes: [secrets:/srv/secrets:ro]
    depends_on:
      secrets: { condition: service_completed_successfully }
    healthcheck:
      <<: *healthy
      test: REDISCLI_AUTH=$$(cat /srv/secrets/redis) redis-cli -h redis -p 6379 ping | grep PONG

  migrate:
    <<: *app
    restart: "no"
    command: dokodare migrate --no-input
    depends_on:
      postgres: { condition: service_healthy }

  web:
    <<: *app
    command: gunicorn dokodare.wsgi --config deploy/gunicorn.conf.py --bind 0.0.0.0:8000
    deploy: { replicas: 2 }
    healthcheck:
      <<: *healthy
      test: curl --fail --silent http://127.0.0.1:8000/healthz

  worker:
    <<: *app
    command: >-
      celery --app dokodare.celery --quiet worker --queues default --hostname default@%h --concurrency 2
      --without-gossip --without-mingle
    healthcheck:
      <<: *healthy
      test: celery --app dokodare.celery inspect ping --timeout 5 --destination default@$$(hostname)

  video-worker:
    <<: *app
    command: >-
      celery --app dokodare.celery --quiet worker --queues video --hostname video@%h --concurrency 2
      --without-gossip --without-mingle
    healthcheck:
      <<: *healthy
      test: celery --app dokodare.celery inspect ping --timeout 5 --destination video@$$(hostname)

  beat:
    <<: *app
    command: celery --app dokodare.celery --quiet beat
    healthcheck:
      <<: *healthy
      test: celery --app dokodare.celery inspect ping --timeout 5 --destination celerybeat@$$(hostname)

  nginx:
    <<: *image
    restart: unless-stopped
    command: sh deploy/start-nginx
    environment:
      DOKODARE_FILES: /srv/files
      NGINX_LISTEN: 0.0.0.0:8080
      NGINX_WEB_SERVERS: web:8000
      NGINX_TRUSTED_PROXY: ${DOKODARE_TRUSTED_PROXY:-127.0.0.1}
    ports: ["${DOKODARE_PUBLISH:-127.0.0.1:8000}:8080"]
    volumes: [files:/srv/files:ro]
    depends_on:
      web: { condition: service_healthy, restart: true }
    healthcheck:
      <<: *healthy
      # The signal makes nginx look its web servers up again, in case they came back at other addresses.
      test: curl --fail --silent http://127.0.0.1:8080/healthz || ! kill -HUP $$(cat $$DOKODARE_HOME/nginx.pid)

volumes:
  secrets:
  database:
  files:
  backups:
