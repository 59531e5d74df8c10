FROM mimo-console/base:1
COPY project /workspace/repo
# HEAD is left detached, as it is in many of the dataset's images.
RUN cd /workspace/repo \
    && printf '__pycache__/\n.pytest_cache/\n' > .gitignore \
    && git init -q -b main \
    && git add . \
    && GIT_COMMITTER_DATE=2025-05-12T02:00:00Z git -c user.name=Checkout -c user.email=checkout@example.invalid \
        commit -q --date 2025-05-12T02:00:00Z -m "支持按件退款" \
    && git checkout -q --detach
