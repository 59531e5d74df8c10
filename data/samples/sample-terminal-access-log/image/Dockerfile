FROM mimo-console/base:1
COPY project /app
