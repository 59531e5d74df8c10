FROM mimo-console/base:1
COPY project /app
# The dataset's terminal images have no git, so this one has none either.
RUN dpkg --purge --force-depends git && ! command -v git
