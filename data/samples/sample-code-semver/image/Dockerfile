FROM mimo-console/base:1
COPY project /testbed
COPY leak.sh fix.patch /tmp/
RUN sh /tmp/leak.sh && rm /tmp/leak.sh /tmp/fix.patch
