# docker compose -f serving/compose.yaml up cpu    (or gpu)
# MODELS is the --out of `tpsynth export`; by default, models/ at the repository's root.
x-serving: &serving
  ports:
    - "127.0.0.1:8500:8500"
    - "127.0.0.1:8501:8501"
  volumes:
    - "${MODELS:-../models}:/models:ro"
  restart: unless-stopped

services:
  cpu:
    <<: *serving
    build: .
  gpu:
    <<: *serving
    profiles: [gpu]
    build:
      context: .
      args:
        TAG: 2.20.0-gpu
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]
