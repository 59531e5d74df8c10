FROM mimo-console/base:1
COPY project /testbed
RUN cd /testbed \
    && printf '__pycache__/\n.pytest_cache/\n' > .gitignore \
    && git init -q -b main \
    && git add . \
    && GIT_COMMITTER_DATE=2025-03-04T10:00:00Z git -c user.name=Inkwell -c user.email=inkwell@example.invalid \
        commit -q --date 2025-03-04T10:00:00Z -m "Release 0.4.0"
