FROM mimo-console/base:1
COPY build.sh /build.sh
RUN bash /build.sh && rm /build.sh
