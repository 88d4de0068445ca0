# Two replicas behind nginx, at http://127.0.0.1:8080/bvlab/. See docs/deployment.md.
x-app: &app
  build: .
  read_only: true
  cap_drop: [ALL]
  restart: unless-stopped
  environment:
    STREAMLIT_SERVER_BASE_URL_PATH: bvlab

services:
  app1: *app
  app2: *app
  nginx:
    image: nginx:stable-alpine
    restart: unless-stopped
    ports: ["${BVLAB_ADDRESS:-127.0.0.1}:8080:8080"]
    volumes:
      - ./deploy/nginx-main.conf:/etc/nginx/nginx.conf:ro
      - ./deploy/nginx.conf:/etc/nginx/conf.d/default.conf:ro
    # nginx looks the replicas' addresses up only when it starts.
    depends_on:
      app1: { condition: service_healthy, restart: true }
      app2: { condition: service_healthy, restart: true }
