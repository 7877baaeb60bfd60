# One image for the web servers, the Celery processes and nginx.
FROM python:3.14-slim-bookworm

RUN apt-get update \
    && apt-get install -y --no-install-recommends curl gettext-base nginx-light \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /app
COPY requirements/run.txt requirements/
RUN pip install --no-cache-dir --requirement requirements/run.txt
COPY . .
RUN pip install --no-cache-dir --no-deps . && chmod -R a+rX /app

# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 10001 --create-home dokodare \
    && install -d -o dokodare -g dokodare /srv/home /srv/files /srv/secrets /srv/backups
USER dokodare
ENV DOKODARE_HOME=/srv/home PYTHONUNBUFFERED=1
CMD ["dokodare", "help"]
